#pragma once

#include <chrono>
#include <vector>

#include "integrator/device_loop.hpp"
#include "integrator/external_fields.hpp"
#include "integrator/group_forces.hpp"
#include "integrator/massless_forces.hpp"
#include "kyoho/gravity.hpp"

namespace kyoho {

/// The whole force on a block: from `Gravity` or the device loop, from the members of groups and
/// from the fields.
///
/// Massless particles are no sources, and get calls of their own. So neither the addresses nor the
/// sizes of the calls for the massive ones depend on them, and no bit of those does.
class BlockForces {
 public:
  BlockForces(IntegratorState& state, Gravity& gravity, Groups& groups, ExternalFields& fields,
              DeviceLoop& device)
      : state_(state),
        gravity_(gravity),
        groups_(groups),
        fields_(fields),
        device_(device),
        members_(state, groups),
        stars_(state, groups) {}

  /// Replaces the sources with the state's massive Hermite particles.
  void store_all();
  void store(const StepBlock& block);
  void store(int row);
  void remove(int row);
  /// Gives the device loop its stars, and returns false if the host loop has the run.
  bool split();
  /// Brings them back, and returns whether the device had them.
  bool make_whole();

  /// Predicts the block's rows to `time`, counted from the start of the cycle, and gets the forces.
  void evaluate(StepBlock& block, double time, Purpose purpose);

  [[nodiscard]] double seconds_in_gravity() const { return in_gravity_.count(); }

 private:
  void choose_radii(StepBlock& block, double time, Purpose purpose);
  /// Gives `Gravity` its sources again, if the device loop has moved on from them.
  void refresh_gravity();
  /// Called before a source changes in a state that is not split.
  void take_over_from_device();
  /// Returns whether the device has done it.
  bool sum_on_device(StepBlock& block, double time, Purpose purpose);
  void add_tides_on_stars(StepBlock& block, double time, Purpose purpose, bool knows_all);
  void add_tides_on_massless(StepBlock& block, double time, bool knows_all);
  void call_gravity(StepBlock& block, double time);
  void renew_groups(const StepBlock& block, double time);

  IntegratorState& state_;
  Gravity& gravity_;
  Groups& groups_;
  ExternalFields& fields_;
  DeviceLoop& device_;
  GroupForces members_;
  MasslessForces stars_;
  std::vector<std::int32_t> addresses_;  ///< by row
  bool is_gravity_stale_ = true;
  std::chrono::duration<double> in_gravity_{};
};

}  // namespace kyoho
