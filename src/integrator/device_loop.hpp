#pragma once

#include <chrono>
#include <optional>

#include "integrator/device_probes.hpp"
#include "integrator/energy_guard.hpp"
#include "integrator/massless_cluster.hpp"
#include "integrator/massless_few_bodies.hpp"

namespace kyoho {

/// Runs the device's block steps in between the host's.
///
/// The device goes first, as far as the host's next block. It takes its own part of that block too,
/// and is then *ahead*: it answers the host's probes from its stars as they were before.
class DeviceLoop {
 public:
  /// A time as whole cycles and a remainder.
  using End = std::pair<std::int64_t, double>;

  DeviceLoop(IntegratorState& state, Groups& groups, EnergyGuard& guard, const Options& options)
      : state_(state), groups_(groups), guard_(guard), stars_(state, groups, options) {}

  [[nodiscard]] DeviceStars& stars() { return stars_; }
  [[nodiscard]] DeviceProbes& probes() { return probes_; }
  [[nodiscard]] LentParticles& massless() { return massless_; }
  [[nodiscard]] const LentParticles& massless() const { return massless_; }
  [[nodiscard]] bool is_ahead() const { return is_ahead_; }

  /// Of the host's next block, which may be one of lent particles.
  [[nodiscard]] std::uint64_t host_tick() const;
  /// No block of either side comes before this time in the cycle, and it is not after `end`.
  [[nodiscard]] double next_time(const End& end) const;
  /// Sets up the next launch toward `end`, and returns false if none is needed.
  bool prepare(const End& end);
  /// The caller has made that launch.
  void note_launch() { is_launched_ = true; }
  [[nodiscard]] bool is_launched() const { return is_launched_; }
  /// Makes at most one launch. Returns whether the host may now take its next block, if that is
  /// due.
  bool advance(const End& end);
  /// Takes the GPU's part of the host's massless block, and returns the number of its steps. The
  /// advance will end at `until`.
  int step_massless(std::uint64_t tick, double until, double total_pull);
  /// Called after each block of the host's, with its massive part.
  void finish_block(const StepBlock& block);
  /// Gives the device those of that block's stars that no longer need the host.
  void release_quiet_stars(const StepBlock& block);
  /// Called after each block of the host's, in either loop.
  void count_hand_over(const StepBlock& block);
  /// Called between cycles. After one in which the host had a star in most blocks, as when a binary
  /// is perturbed for long in a small cluster, the host loop is the faster.
  void choose_loop_for_cycle();
  /// What the device's stars had at the end of the last cycle, times G.
  EnergySums audit();

  /// Brings every particle back, as it was at the host's last block.
  void make_whole();
  void fetch_sources();
  /// The state has been replaced.
  void forget();

 private:
  [[nodiscard]] loop::Word host_clock() const;
  /// Whether the host has nothing to do, not even at the end of a cycle.
  [[nodiscard]] bool is_host_idle() const;
  void take_report();
  void move_clock_to(loop::Word clock);

  IntegratorState& state_;
  Groups& groups_;
  EnergyGuard& guard_;
  DeviceStars stars_;
  DeviceProbes probes_{state_, groups_, stars_};
  LentParticles massless_{state_, stars_.choice()};
  MasslessAroundGroup around_group_{state_, groups_, stars_.choice(), massless_};
  MasslessInCluster in_cluster_{state_, groups_, stars_, massless_};
  bool is_ahead_ = false;
  bool is_launched_ = false;
  bool was_audited_ = false;
  loop::Word block_clock_ = 0;  ///< of the block that it is ahead by
  int own_steps_ = 0;           ///< in that block, of the stars that the host held before it
};

}  // namespace kyoho
