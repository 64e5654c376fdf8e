#pragma once

#include <vector>

#include "integrator/lent_particles.hpp"
#include "integrator/massless_forces.hpp"

namespace kyoho {

/// Has a GPU step the massless particles around a few-body group. Its steps have the host's very
/// bits, so either may take any of them.
class MasslessAroundGroup {
 public:
  MasslessAroundGroup(const IntegratorState& state, const Groups& groups, const LoopChoice& choice,
                      LentParticles& lent)
      : state_(state), choice_(choice), lent_(lent), stars_(state, groups) {}

  /// Takes the GPU's part of the block at `tick`, and returns the number of its steps. What is then
  /// due in the schedule is for the host. The advance will end at `until`.
  int step(std::uint64_t tick, double until, double total_pull);
  /// The state has been replaced.
  void forget() { finest_level_ = -1; }

 private:
  /// A launch takes as long as the host does for so many steps.
  [[nodiscard]] int least_block() const;
  /// Lends the due particles that suit the GPU.
  void lend(std::uint64_t tick, double until);
  void describe_stars(massless::FewBodyStep& step, double time);

  const IntegratorState& state_;
  const LoopChoice& choice_;
  LentParticles& lent_;
  MasslessForces stars_;

  int finest_level_ = -1;  ///< shorter steps are too few to fill a launch
  /// By row, the steps that the host is to take before it lends the particle again.
  std::vector<std::uint8_t> waits_;
};

}  // namespace kyoho
