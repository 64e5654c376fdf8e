#pragma once

#include "integrator/particle_changes.hpp"

namespace kyoho {

/// Takes the block steps of a state on the host, with `Gravity` for the forces, or leaves most of
/// them to the device loop. Its times and velocities are the state's, which are reversed in a run
/// into the past.
class HostLoop {
 public:
  enum class Halt {
    arrived,
    paused,   ///< after a fraction of a second's work
    stopped,  ///< by an event
  };

  /// `gravity` has the state's order and precision, and gets its sources.
  HostLoop(IntegratorState& state, Gravity& gravity, EnergyGuard& guard, const Options& options);

  [[nodiscard]] ExternalFields& fields() { return fields_; }
  [[nodiscard]] ParticleChanges& changes() { return changes_; }

  Halt advance_briefly(double until);
  Particles particles();

  [[nodiscard]] DeviceLoop& device() { return device_; }
  /// Sets up the launch with which an advance would begin, for the caller to make. Returns null if
  /// there is none, or if it needs the whole GPU.
  LoopDevice* prepare_launch(double until);

  [[nodiscard]] double force_seconds() const {
    return forces_.seconds_in_gravity() + device_seconds_ + device_.massless().seconds();
  }

 private:
  /// Returns a reason not to go on, if there is one.
  std::optional<Halt> advance_groups(double time, bool may_pause);
  std::optional<Halt> advance_groups_before_device(const DeviceLoop::End& end);
  /// Returns whether the host may take its next block.
  bool advance_device(const DeviceLoop::End& end);
  void sum_massive_forces(std::uint64_t tick);
  void precess_sleeping_binaries();
  void step_block(std::uint64_t tick, double until);
  [[noreturn]] void report_collapse(StepBlock& block, int target);

  IntegratorState& state_;
  Groups groups_{state_};
  ExternalFields fields_{state_};
  DeviceLoop device_;
  BlockForces forces_;
  RunView view_;
  StepBlock massive_{state_.order, false};
  StepBlock massless_{state_.order, true};
  ParticleChanges changes_{state_, groups_, fields_, forces_, view_, massive_, massless_};
  std::int64_t work_ = 0;  ///< in pairs, since the last pause
  double device_seconds_ = 0;
};

}  // namespace kyoho
