#pragma once

#include <vector>

#include "integrator/integrator_state.hpp"
#include "integrator/step_block.hpp"
#include "kyoho/events.hpp"

namespace kyoho {

/// The sum of a run's built-in fields and its callback. Times count from the start of the cycle.
class ExternalFields {
 public:
  explicit ExternalFields(const IntegratorState& state) : state_(state) {}

  void set_callback(FieldCallback callback) { callback_ = std::move(callback); }

  /// Sets `block.field` from the block's motion. Throws, naming the particle, if it is not finite.
  void evaluate(StepBlock& block, double time);
  /// Sets the acceleration and the potential at some points, at a time as the caller counts it.
  void evaluate(const std::vector<Vec3>& points, double physical_time,
                std::vector<Vec3>& acceleration, std::vector<double>& potential);
  std::vector<Tide> tides(const std::vector<Vec3>& points, double time);
  /// From differences over these distances.
  std::vector<Tide> tides(const std::vector<Vec3>& points, const std::vector<double>& spacings,
                          double physical_time);

 private:
  template <int order>
  void set_built_in(StepBlock& block, int first, int last) const;
  void add_callback(StepBlock& block, double time);
  /// Fills `accelerations_` and `potentials_` for `times_` and `points_`.
  void call_back();

  const IntegratorState& state_;
  FieldCallback callback_;
  std::vector<double> times_;
  std::vector<Vec3> points_;
  std::vector<Vec3> accelerations_;
  std::vector<double> potentials_;
  std::vector<double> spacings_;
};

}  // namespace kyoho
