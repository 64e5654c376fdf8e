#pragma once

#include <vector>

#include "integrator/block_forces.hpp"
#include "integrator/energy_guard.hpp"

namespace kyoho {

/// Looks at a run without changing it: at its particles, and at its energy for the guard.
class RunView {
 public:
  RunView(const IntegratorState& state, Groups& groups, BlockForces& forces, EnergyGuard& guard,
          DeviceLoop& device)
      : state_(state), groups_(groups), forces_(forces), guard_(guard), device_(device) {}

  /// The stars that are present, at the state's time.
  Particles particles();
  /// At the start of a cycle, every row's star; those that are gone have no mass.
  Particles all_rows();
  /// At the start of a cycle, whether a GPU's test spares the search for escapers, which would
  /// bring all the lent particles back.
  bool rules_out_escapes();
  /// Takes the gone rows out of those, and adds the labels.
  [[nodiscard]] Particles present_rows(Particles rows) const;

  /// Called when the rows get new numbers.
  void forget_rows() { guard_.forget_rows(); }
  /// Called after each of the host's blocks, with its massive part.
  void watch_energy(const StepBlock& block);
  /// Makes a force call for the guard, if it has long seen no energy.
  void look_if_overdue(double time);
  /// Of a block that has just stepped or started every massive particle.
  void observe_energy(const StepBlock& block, double time) {
    observe_energy(block, stored_phases(block), time);
  }

 private:
  [[nodiscard]] std::vector<Phase> stored_phases(const StepBlock& block) const;
  std::vector<Phase> finish_steps(StepBlock& block, const Schedule& schedule, double time);
  void observe_energy(const StepBlock& block, const std::vector<Phase>& phases, double time,
                      EnergySums sums = {});
  Particles rows_from(const std::vector<Phase>& massive, const std::vector<Phase>& massless,
                      double time);

  const IntegratorState& state_;
  Groups& groups_;
  BlockForces& forces_;
  EnergyGuard& guard_;
  DeviceLoop& device_;
  StepBlock massive_{state_.order, false};
  StepBlock massless_{state_.order, true};
};

}  // namespace kyoho
