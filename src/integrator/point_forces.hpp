// The forces of single points, summed on the host in double.
#pragma once

#include <algorithm>
#include <vector>

#include "integrator/group.hpp"
#include "integrator/hermite.hpp"
#include "integrator/step_block.hpp"

namespace kyoho {

/// A position and the three derivatives that a force may need.
using PointMotion = std::array<Vec3, 4>;

/// A mass and its motion, relative to a group's centre.
struct GroupPoint {
  double pull;
  PointMotion motion;
  double fastest = 0;  ///< its highest angular speed about another member

  /// Motion that a step cannot follow would enter the corrector by powers of its frequency, so it
  /// is slowed to what the step can.
  [[nodiscard]] PointMotion followed_by(double step) const {
    const double slowing = std::min(1.0, 1.5 / (fastest * step));
    return {motion[0], slowing * motion[1], (slowing * slowing) * motion[2],
            (slowing * slowing * slowing) * motion[3]};
  }
};

/// Sets a point for each member of a group. The acceleration and jerk are set if `order` needs
/// them.
void set_points(std::vector<GroupPoint>& points, const Group& group, double time, Order order);

/// Four points at rest that have the quadrupole of a binary's time average.
std::array<GroupPoint, 4> mean_shape(const Orbit& orbit, double reduced_pull);

/// The step that ends at `time`, or a guess at the first one, of a particle that has this motion
/// relative to a group.
inline double step_beside(const Source& particle, double time, const PointMotion& relative,
                          double pull) {
  if (time != particle.time) return time - particle.time;
  return 0.02 *
         std::sqrt(squared(relative[0]) / (squared(relative[1]) + pull / length(relative[0])));
}

template <int order>
using Sums = std::array<double, KYOHO_SUM_COUNT(order)>;

/// Adds a point mass whose motion relative to the target is a + b, and returns its r².
template <int order>
inline double add_point(Sums<order>& sums, double pull, const PointMotion& a,
                        const PointMotion& b) {
  std::array<double, KYOHO_MOTION_SIZE(8)> motion{};
  for (int k = 0; k < order / 2; ++k) {
    for (int axis = 0; axis < 3; ++axis) motion[3 * k + axis] = a[k][axis] + b[k][axis];
  }
  const double r2 = Hermite<order>::kyoho_squared(motion.data());
  std::array<double, KYOHO_SUM_COUNT(8)> all{};
  Hermite<order>::kyoho_add_pair(all.data(), motion.data(), pull, r2 > 0 ? 1 / std::sqrt(r2) : 0);
  for (std::size_t k = 0; k < sums.size(); ++k) sums[k] += all[k];
  return r2;
}

template <int order>
Vec3 derivative(const Sums<order>& sums, int k) {
  return {sums[1 + 3 * k], sums[2 + 3 * k], sums[3 + 3 * k]};
}

template <int order>
PointMotion predicted(const Source& source, double time) {
  PointMotion motion{};
  const auto known = Hermite<order>::predict(source, time - source.time);
  std::copy(known.begin(), known.end(), motion.begin());
  return motion;
}

template <int order>
PointMotion seen_from(const StepBlock& block, int target, PointMotion motion) {
  for (int k = 0; k < order / 2; ++k) motion[k] -= block.motion[k][target];
  return motion;
}

/// Replaces a target's force with that of these rows, added in their order, and returns their
/// potential.
template <int order>
double replace_force(StepBlock& block, int target, const AlignedVector<Source>& sources,
                     const std::vector<int>& rows, double time) {
  const PointMotion own = seen_from<order>(block, target, {});
  Sums<order> sums{};
  for (const int row : rows)
    add_point<order>(sums, sources[row].mass, predicted<order>(sources[row], time), own);
  for (int k = 0; k < order / 2; ++k) block.force[k][target] = derivative<order>(sums, k);
  return -sums[0];
}

}  // namespace kyoho
