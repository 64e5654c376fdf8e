#include "integrator/group_forces.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>

namespace kyoho {

void GroupForces::outline(const Group& group, double time) {
  set_points(moving_, group, time, state_.order);
  mean_.clear();
  const GroupBody& first = group.members[0].body;
  Orbit orbit = first.orbit;
  double reduced = 0;
  if (moving_.size() == 2) {
    orbit = Orbit::through(group.phase(1, time) - group.phase(0, time), group.pull);
    reduced = first.pull * (moving_[1].pull / group.pull);
  } else if (moving_.size() == 1 && first.is_binary()) {
    reduced = first.reduced_pull();
  }
  if (reduced == 0 || !(orbit.binding > 0)) return;
  size_ = {reduced, orbit.apocentre(), orbit.frequency()};
  const std::array<GroupPoint, 4> shape = mean_shape(orbit, reduced);
  mean_.assign(shape.begin(), shape.end());
}

/// A star that passes between the members may come far closer to their centre than to any of them.
/// The centre's pull is taken back out of its force, but the rounding of that pull stays. Unless
/// the step rule knows of it, it shortens the steps without end.
template <int order>
double GroupForces::rounding_of_centre(const PointMotion& centre, double group_pull,
                                       const Vec3& position, double step) const {
  const double d2 = squared(centre[0]);
  const auto is_far = [&](const GroupPoint& member) { return squared(member.motion[0]) > d2; };
  if (d2 == 0 || !std::all_of(moving_.begin(), moving_.end(), is_far)) return 0;
  const double d = std::sqrt(d2);
  const auto rule =
      Hermite<order>::kyoho_make_step_rule(state_.eta, static_cast<int>(precision_), 0);
  const double share = rule.force_rounding + rule.position_rounding * length(position) / d;
  // The derivatives are rounded too, and enter by powers of the step.
  const double gain = std::pow(1 + 3 * step * length(centre[1]) / d, order / 2 - 1);
  return gain * share * group_pull / d2;
}

/// Adds `factor` times what a star feels. `centre` is the group's motion relative to that star.
template <int order>
void GroupForces::add_tide(StepBlock& block, int target, double time, double star_pull,
                           double factor, const PointMotion& centre, double group_pull) {
  // A star that felt each revolution from afar would have to follow it with its steps, for nothing.
  const bool sees_the_mean =
      moving_.size() == 1 ||
      (!mean_.empty() && size_.is_blurred_for(star_pull, {centre[0], centre[1]}, state_.scales));
  if (sees_the_mean && mean_.empty()) return;
  Sums<order> sums{};
  add_point<order>(sums, -group_pull, centre, {});
  if (sees_the_mean) {
    for (const GroupPoint& point : mean_) add_point<order>(sums, point.pull, centre, point.motion);
    // The mean shape drifts, which its derivatives do not show.
    block.noise[target] += 0.03 * std::abs(factor) * length(derivative<order>(sums, 0));
  } else {
    const double step = step_beside(state_.sources[block.rows[target]], time, centre, group_pull);
    const double rounding =
        rounding_of_centre<order>(centre, group_pull, block.motion[0][target], step);
    if (rounding > 0) at_a_centre_.push_back(target);
    block.noise[target] += std::abs(factor) * rounding;
    // All are slowed alike, so that their centre of mass stays at rest.
    double fastest = 0;
    for (const GroupPoint& point : moving_) fastest = std::max(fastest, point.fastest);
    for (GroupPoint point : moving_) {
      point.fastest = fastest;
      add_point<order>(sums, point.pull, centre, point.followed_by(step));
    }
  }
  for (int k = 0; k < order / 2; ++k) block.force[k][target] += factor * derivative<order>(sums, k);
}

void GroupForces::find_links(const StepBlock& block) {
  links_.clear();
  for (int i = 0; i < block.count; ++i) {
    const Group* own = groups_.at(block.rows[i]);
    if (own != nullptr && !own->perturbers.empty()) links_.push_back({block.rows[i], i});
    for (const int group : groups_.perturbed_by(block.rows[i])) links_.push_back({group, i});
  }
  const auto by_group = [](const Link& a, const Link& b) { return a.group < b.group; };
  if (!std::is_sorted(links_.begin(), links_.end(), by_group))
    std::sort(links_.begin(), links_.end(), by_group);
}

template <int order>
void GroupForces::add_linked(StepBlock& block, double time) {
  at_a_centre_.clear();
  for (auto link = links_.begin(); link != links_.end();) {
    const int row = link->group;
    const Group& group = *groups_.at(row);
    outline(group, time);
    const PointMotion centre = predicted<order>(state_.sources[row], time);
    for (; link != links_.end() && link->group == row; ++link) {
      if (block.rows[link->target] != row) {
        add_tide<order>(block, link->target, time, state_.sources[block.rows[link->target]].mass, 1,
                        seen_from<order>(block, link->target, centre), group.pull);
        continue;
      }
      // The centre gets the reaction to what each perturber feels.
      for (const int perturber : group.perturbers) {
        const Source& star = state_.sources[perturber];
        PointMotion relative = predicted<order>(star, time);
        for (int k = 0; k < order / 2; ++k) relative[k] = centre[k] - relative[k];
        add_tide<order>(block, link->target, time, star.mass, -star.mass / group.pull, relative,
                        group.pull);
      }
    }
  }
}

/// Replaces the forces on the targets at a centre, and keeps only their links.
template <int order>
void GroupForces::sum_again_in_double(StepBlock& block, double time, const std::vector<int>& rows) {
  for (const int target : at_a_centre_) {
    std::vector<int> others;
    std::remove_copy(rows.begin(), rows.end(), std::back_inserter(others), block.rows[target]);
    replace_force<order>(block, target, state_.sources, others, time);
    block.noise[target] = 0;
  }
  const auto is_done = [&](const Link& link) {
    return std::count(at_a_centre_.begin(), at_a_centre_.end(), link.target) == 0;
  };
  links_.erase(std::remove_if(links_.begin(), links_.end(), is_done), links_.end());
  precision_ = Precision::double_;
}

void GroupForces::add_tides(StepBlock& block, double time, const AllRows& all) {
  block.noise.assign(block.count, 0);
  precision_ = state_.precision;
  find_links(block);
  with_order(state_.order, [&](auto order) {
    add_linked<order>(block, time);
    if (at_a_centre_.empty() || !all || precision_ == Precision::double_) return;
    sum_again_in_double<order>(block, time, all());
    add_linked<order>(block, time);
  });
}

}  // namespace kyoho
