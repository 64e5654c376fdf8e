#include "integrator/taylor_step.hpp"

#include <algorithm>

namespace kyoho {
namespace {

/// About what each term of a series is of the one before, over a step.
constexpr double falloff = 0.16;

/// How many entries of a perturber's motion may be used over a step. A perturber that takes far
/// shorter steps than that, as beside a binary, has high derivatives that would fling it anywhere.
/// So they are used only while their terms fall.
int usable_derivatives(const Surroundings::Perturber& perturber, int known, double step) {
  constexpr int always = 4;
  if (known <= always) return known;
  std::array<double, 8> term2{};
  double per_derivative = 1;
  for (int k = 1; k < known; ++k) {
    per_derivative *= step / k;
    term2[k] = squared(per_derivative * perturber.motion[k]);
    if (k >= always && term2[k] > std::max(term2[k - 1], term2[k - 2])) return k;
  }
  return known;
}

}  // namespace

void TaylorStep::list_pairs(const Group& group, const Surroundings& around, double tolerance,
                            int terms) {
  const std::vector<Member>& members = group.members;
  const int count = static_cast<int>(members.size());
  inner_.clear();
  outer_.clear();
  derivatives_.clear();
  std::size_t used = 0;
  const auto add = [&](std::vector<Pair>& pairs, int first, int second, int needed, const Vec3& r) {
    pairs.push_back({first, second, needed, used});
    used += needed;
    if (terms_.size() < used) terms_.resize(2 * used);
    terms_[pairs.back().at].separation = r;
  };

  double fastest2 = 0;
  double widest2 = 0;
  for (int i = 0; i < count; ++i) {
    for (int j = 0; j < i; ++j) {
      const auto [r, v] = members[j].seen_from(members[i]);
      const double r2 = squared(r);
      const double pull = members[i].body.pull + members[j].body.pull;
      fastest2 = std::max(fastest2, std::max(squared(v), pull / std::sqrt(r2)) / r2);
      widest2 = std::max(widest2, r2);
      add(inner_, i, j, terms - 2, r);
    }
  }
  unit_ = 1 / std::sqrt(fastest2);

  // A perturber's terms go on until they would move the members by less than the Hermite steps err.
  const double least = 1e3 * tolerance * group.pull / (widest2 * std::sqrt(widest2));
  const double step = std::min(2 * falloff * unit_, group.limit - group.begin);
  longest_ = GroupBody::never;
  for (std::size_t p = 0; p < around.perturbers.size(); ++p) {
    const Surroundings::Perturber& perturber = around.perturbers[p];
    derivatives_.push_back(usable_derivatives(perturber, around.derivatives, step));
    double d2 = std::max(squared(perturber.motion[0]) / 2, widest2 / 16);
    // One that passes among the members has a faster pull than its short series can show.
    for (const Member& member : members) {
      const double r2 = squared_distance(perturber.motion[0], member.phase.position);
      if (r2 >= widest2) continue;
      const double speed2 = std::max(squared_distance(perturber.motion[1], member.phase.velocity),
                                     perturber.pull / std::sqrt(r2));
      longest_ = std::min(longest_, falloff * std::sqrt(r2 / speed2));
      d2 = std::min(d2, r2);
    }
    int needed = 2;
    for (double tide = perturber.pull / (d2 * std::sqrt(d2)) * (falloff * falloff);
         tide > least && needed < terms - 2; tide *= falloff) {
      ++needed;
    }
    for (int i = 0; i < count; ++i) {
      add(outer_, i, static_cast<int>(p), needed, perturber.motion[0] - members[i].phase.position);
    }
  }
}

/// Term k of r / |r|³, given the terms of r up to k.
inline Vec3 TaylorStep::force_term(const Pair& pair, int k) {
  Term* terms = &terms_[pair.at];
  if (k == 0) {
    terms[0].square = squared(terms[0].separation);
    terms[0].inverse_cube = 1 / (terms[0].square * std::sqrt(terms[0].square));
    return terms[0].inverse_cube * terms[0].separation;
  }
  double square = 0;
  for (int j = 0; 2 * j < k; ++j) square += dot(terms[j].separation, terms[k - j].separation);
  terms[k].square = 2 * square + (k % 2 == 0 ? squared(terms[k / 2].separation) : 0);
  double sum = 0;
  Vec3 force{};
  for (int j = 1; j <= k; ++j) {
    sum += (k + 0.5 * j) * terms[j].square * terms[k - j].inverse_cube;
    force += terms[k - j].inverse_cube * terms[j].separation;
  }
  terms[k].inverse_cube = -sum / (k * terms[0].square);
  return force + terms[k].inverse_cube * terms[0].separation;
}

double TaylorStep::expand(Group& group, const Surroundings& around, double tolerance) {
  const int terms = 1 + static_cast<int>(std::ceil(std::log(tolerance) / std::log(falloff)));
  list_pairs(group, around, tolerance, terms);
  const std::vector<Member>& members = group.members;
  const int count = static_cast<int>(members.size());
  group.unit = unit_;
  group.series.resize(members.size() * terms);
  const auto term = [&](int member, int k) -> Vec3& { return group.series[member * terms + k]; };
  for (int i = 0; i < count; ++i) {
    term(i, 0) = members[i].phase.position;
    term(i, 1) = unit_ * members[i].phase.velocity;
  }

  double per_derivative = 1;  // unit^k / k!
  for (int k = 0; k + 2 < terms; ++k) {
    accelerations_.assign(count, Vec3{});
    for (const Pair& pair : outer_) {
      if (pair.terms <= k) continue;
      const Surroundings::Perturber& perturber = around.perturbers[pair.second];
      if (k > 0) {
        const Vec3 own =
            k < derivatives_[pair.second] ? per_derivative * perturber.motion[k] : Vec3{};
        terms_[pair.at + k].separation = own - term(pair.first, k);
      }
      accelerations_[pair.first] += perturber.pull * force_term(pair, k);
    }
    per_derivative *= unit_ / (k + 1);
    // What moves all alike is the business of the centre of mass. The tide counts too, or it would
    // drive the members' own centre exponentially away from the rounding that it starts with.
    Vec3 mean{};
    for (int i = 0; i < count; ++i) {
      double power = 1;
      for (int n = 0; n <= std::min(k, 2); ++n, power *= unit_) {
        accelerations_[i] += power * (around.tide[n] * term(i, k - n));
      }
      mean += (members[i].body.pull / group.pull) * accelerations_[i];
    }
    for (Vec3& acceleration : accelerations_) acceleration -= mean;

    for (const Pair& pair : inner_) {
      if (k > 0) terms_[pair.at + k].separation = term(pair.second, k) - term(pair.first, k);
      const Vec3 force = force_term(pair, k);
      accelerations_[pair.first] += members[pair.second].body.pull * force;
      accelerations_[pair.second] -= members[pair.first].body.pull * force;
    }
    const double integrated = unit_ * unit_ / ((k + 1) * (k + 2));
    for (int i = 0; i < count; ++i) term(i, k + 2) = integrated * accelerations_[i];
  }

  // The series of a very light pair's passage would look sound beyond where they converge.
  double reach = 0.7;
  for (int k = terms - 2; k < terms; ++k) {
    double largest2 = 0;
    for (const Pair& pair : inner_) {
      largest2 = std::max(largest2, squared_distance(term(pair.first, k), term(pair.second, k)) /
                                        terms_[pair.at].square);
    }
    reach = std::min(reach, std::pow(tolerance * tolerance / largest2, 0.5 / k));
  }
  return std::min(reach * unit_, longest_);
}

}  // namespace kyoho
