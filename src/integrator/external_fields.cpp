#include "integrator/external_fields.hpp"

#include <algorithm>

#include "integrator/hermite.hpp"
#include "support/text.hpp"

namespace kyoho {
namespace {

/// Central differences on five points, for the value and three derivatives.
constexpr int stencil = 5;
constexpr std::array<std::array<double, stencil>, 4> differences = {{
    {0, 0, 1, 0, 0},
    {1.0 / 12, -8.0 / 12, 0, 8.0 / 12, -1.0 / 12},
    {-1.0 / 12, 16.0 / 12, -30.0 / 12, 16.0 / 12, -1.0 / 12},
    {-0.5, 1, 0, -1, 0.5},
}};

std::string spell(const Vec3& v) {
  return "(" + kyoho::spell(v[0]) + ", " + kyoho::spell(v[1]) + ", " + kyoho::spell(v[2]) + ")";
}

}  // namespace

template <int order>
void ExternalFields::set_built_in(StepBlock& block, int first, int last) const {
  for (int i = first; i < last; ++i) block.field[i] = {};
  for (const FieldSpec& field : state_.rules.fields) {
    const std::array<double, 3> numbers = field.with_constant(state_.law.constant);
    for (int i = first; i < last; ++i) {
      std::array<double, 3 * order / 2> motion;
      for (int k = 0; k < order / 2; ++k)
        std::copy_n(block.motion[k][i].begin(), 3, &motion[3 * k]);
      block.field[i].potential += Hermite<order>::kyoho_add_field(
          block.field[i].force.data(), motion.data(), field.kind, numbers.data());
    }
  }
}

void ExternalFields::call_back() {
  if (!callback_) {
    throw Error(Status::bad_setting, "the run had a field callback; give it the same one again");
  }
  // What the callback leaves unset is then refused, as NaN is.
  accelerations_.assign(points_.size(), Vec3{NAN, NAN, NAN});
  potentials_.assign(points_.size(), NAN);
  callback_(static_cast<int>(points_.size()), times_.data(), points_.data(), accelerations_.data(),
            potentials_.data());
}

/// The derivatives are differences along each target's predicted path, over a small part of its
/// step.
void ExternalFields::add_callback(StepBlock& block, double time) {
  const int terms = static_cast<int>(state_.order) / 2;
  times_.clear();
  points_.clear();
  spacings_.clear();
  for (int i = 0; i < block.count; ++i) {
    const Source& source = state_.sources[block.rows[i]];
    // A new particle has no step yet, and a very short step would leave only rounding.
    const double crossing =
        std::fmin(length(source.position) / length(source.velocity),
                  state_.max_step > 0 ? 64 * state_.max_step : GroupBody::never);
    const double least = crossing > 0 && crossing < GroupBody::never ? crossing / 8192 : 0x1p-13;
    spacings_.push_back(std::max((time - source.time) / 32, least));
    for (int node = -stencil / 2; node <= stencil / 2; ++node) {
      const double dt = node * spacings_.back();
      Vec3 point = block.motion[terms - 1][i];
      for (int k = terms - 2; k >= 0; --k) point = block.motion[k][i] + (dt / (k + 1)) * point;
      times_.push_back(state_.physical_time(time + dt));
      points_.push_back(point);
    }
  }
  call_back();
  for (int i = 0; i < block.count; ++i) {
    const Vec3* values = &accelerations_[stencil * i];
    double per_power = 1;
    for (int k = 0; k < terms; ++k, per_power /= spacings_[i]) {
      Vec3 sum{};
      for (int node = 0; node < stencil; ++node) sum += differences[k][node] * values[node];
      for (int axis = 0; axis < 3; ++axis)
        block.field[i].force[3 * k + axis] += per_power * sum[axis];
    }
    const double magnified = (time - state_.sources[block.rows[i]].time) / spacings_[i];
    block.field[i].noise = 0x1p-50 * length(values[0]) * std::pow(magnified, terms - 1);
    block.field[i].potential += potentials_[stencil * i + stencil / 2];
  }
}

void ExternalFields::evaluate(StepBlock& block, double time) {
  block.field.resize(block.count);
  block.share_out([&](const StepLoops&, int first, int last) {
    with_order(state_.order, [&](auto order) { set_built_in<order>(block, first, last); });
  });
  if (state_.rules.callback != RunRules::Callback::none) add_callback(block, time);
  for (int i = 0; i < block.count; ++i) {
    double sum = block.field[i].potential;
    for (const double value : block.field[i].force) sum += value;
    if (std::isfinite(sum)) continue;
    throw Error(Status::not_finite, "the external field is not finite for " +
                                        state_.label(block.rows[i]) + " at " +
                                        spell(block.motion[0][i]) +
                                        " and t = " + kyoho::spell(state_.physical_time(time)));
  }
}

void ExternalFields::evaluate(const std::vector<Vec3>& points, double physical_time,
                              std::vector<Vec3>& acceleration, std::vector<double>& potential) {
  acceleration.assign(points.size(), Vec3{});
  potential.assign(points.size(), 0);
  if (state_.rules.callback != RunRules::Callback::none && !points.empty()) {
    points_ = points;
    times_.assign(points.size(), physical_time);
    call_back();
    acceleration = accelerations_;
    potential = potentials_;
  }
  for (std::size_t i = 0; i < points.size(); ++i) {
    const std::array<double, 6> motion = {points[i][0], points[i][1], points[i][2]};
    std::array<double, 6> force{};
    for (const FieldSpec& field : state_.rules.fields) {
      potential[i] += Hermite<4>::kyoho_add_field(force.data(), motion.data(), field.kind,
                                                  field.with_constant(state_.law.constant).data());
    }
    acceleration[i] += Vec3{force[0], force[1], force[2]};
    if (is_finite(acceleration[i]) && std::isfinite(potential[i])) continue;
    throw Error(Status::not_finite, "the external field is not finite at " + spell(points[i]) +
                                        " and t = " + kyoho::spell(physical_time));
  }
}

std::vector<Tide> ExternalFields::tides(const std::vector<Vec3>& points, double time) {
  std::vector<double> spacings;
  spacings.reserve(points.size());
  for (const Vec3& point : points)
    spacings.push_back(1e-4 * std::max({length(point), state_.scales.size, 0x1p-300}));
  return tides(points, spacings, state_.physical_time(time));
}

std::vector<Tide> ExternalFields::tides(const std::vector<Vec3>& points,
                                        const std::vector<double>& spacings, double physical_time) {
  std::vector<Vec3> around;
  for (std::size_t i = 0; i < points.size(); ++i) {
    for (int k = 0; k < 6; ++k) {
      around.push_back(points[i]);
      around.back()[k / 2] += (k % 2 == 0 ? 1 : -1) * spacings[i];
    }
  }
  std::vector<Vec3> acceleration;
  std::vector<double> potential;
  evaluate(around, physical_time, acceleration, potential);
  std::vector<Tide> tides(points.size());
  for (std::size_t k = 0; k < 3 * points.size(); ++k) {
    tides[k / 3].rows[k % 3] =
        (0.5 / spacings[k / 3]) * (acceleration[2 * k] - acceleration[2 * k + 1]);
  }
  return tides;
}

}  // namespace kyoho
