#pragma once

#include "integrator/device_stars.hpp"
#include "integrator/lent_particles.hpp"

namespace kyoho {

/// Has a GPU step the massless particles in a cluster or a field.
///
/// Its sums round otherwise than the host's. So who takes a step follows from the state alone: the
/// GPU tries every step of a block that is large enough, wherever the particles happen to be.
class MasslessInCluster {
 public:
  MasslessInCluster(IntegratorState& state, const Groups& groups, DeviceStars& stars,
                    LentParticles& lent)
      : state_(state), groups_(groups), stars_(stars), lent_(lent) {}

  /// Takes the GPU's part of the block at `tick`, and returns the number of its steps. What is then
  /// due in the schedule is for the host.
  int step(std::uint64_t tick, double total_pull);

 private:
  [[nodiscard]] bool is_served() const;
  /// A smaller block takes the host less time than it would take the GPU.
  [[nodiscard]] int least_block() const;
  int step_on_gpu(std::uint64_t tick, double total_pull);
  /// Sets the step's sources, and returns the arithmetic for them.
  Precision describe_sources(massless::ClusterStep& step, MasslessDevice& device, double time);

  IntegratorState& state_;
  const Groups& groups_;
  DeviceStars& stars_;
  LentParticles& lent_;
};

}  // namespace kyoho
