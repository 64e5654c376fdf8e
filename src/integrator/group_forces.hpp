#pragma once

#include <functional>
#include <vector>

#include "integrator/groups.hpp"
#include "integrator/hierarchy.hpp"
#include "integrator/point_forces.hpp"

namespace kyoho {

/// Adds to a block of massive particles what the groups' members do beyond the point masses that
/// `Gravity` knows.
class GroupForces {
 public:
  GroupForces(const IntegratorState& state, const Groups& groups)
      : state_(state), groups_(groups) {}

  /// Brings all sources up to date, and lists the massive Hermite particles.
  using AllRows = std::function<std::vector<int>()>;

  /// Without `all`, a star at a group's centre keeps the rounding of the point masses' force.
  void add_tides(StepBlock& block, double time, const AllRows& all);

 private:
  /// A target, and a group that it perturbs or is.
  struct Link {
    int group;
    int target;
  };

  /// Sets the points of a group's members, and of its mean shape.
  void outline(const Group& group, double time);
  template <int order>
  [[nodiscard]] double rounding_of_centre(const PointMotion& centre, double group_pull,
                                          const Vec3& position, double step) const;
  template <int order>
  void add_tide(StepBlock& block, int target, double time, double star_pull, double factor,
                const PointMotion& centre, double group_pull);
  void find_links(const StepBlock& block);
  template <int order>
  void add_linked(StepBlock& block, double time);
  template <int order>
  void sum_again_in_double(StepBlock& block, double time, const std::vector<int>& rows);

  const IntegratorState& state_;
  const Groups& groups_;
  std::vector<Link> links_;
  Precision precision_ = Precision::double_;  ///< of the point masses' forces
  std::vector<int> at_a_centre_;              ///< the targets that have `rounding_of_centre`
  std::vector<GroupPoint> moving_;
  std::vector<GroupPoint> mean_;  ///< empty unless the group is a binary
  BinarySize size_{};
};

}  // namespace kyoho
