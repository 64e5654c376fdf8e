#pragma once

#include <optional>
#include <string>
#include <vector>

#include "integrator/outcomes.hpp"
#include "integrator/regrouping.hpp"
#include "integrator/run_view.hpp"

namespace kyoho {

/// Changes the set of Hermite particles: at the start, after an edit, at a meeting and at an event.
///
/// A block step only notes what is to be done, and all of it is done before the next. If a callback
/// throws, what is left stays noted.
class ParticleChanges {
 public:
  /// The two blocks are only borrowed between block steps, which spares a second pair its memory.
  ParticleChanges(IntegratorState& state, Groups& groups, ExternalFields& fields,
                  BlockForces& forces, RunView& view, StepBlock& massive, StepBlock& massless)
      : state_(state),
        groups_(groups),
        forces_(forces),
        view_(view),
        outcomes_(state, groups, fields),
        massive_(massive),
        massless_(massless) {}

  void set_event_handler(EventHandler handler) { outcomes_.set_handler(std::move(handler)); }
  /// G times the total mass.
  [[nodiscard]] double total_pull() const { return total_pull_; }

  /// The system is to become these particles.
  void replace(Particles particles) { replacement_ = std::move(particles); }
  [[nodiscard]] const std::optional<Particles>& replacement() const { return replacement_; }

  /// Shortens the steps that the criterion chose where groups, deep passages or contacts need it,
  /// notes the contacts, and lets the block's groups go on.
  void plan_steps(StepBlock& block, double time);
  /// Notes the meetings of a block that has been stepped, and whether escapers are to be sought.
  void note_after(const StepBlock& block, double time);
  /// For two members of one group, which need no new Hermite particle. Returns whether to stop.
  bool resolve_in_group(const Contact& contact);

  [[nodiscard]] bool are_pending() const {
    return replacement_ || !new_rows_.empty() || !state_.contacts.empty() || !meetings_.empty() ||
           escapers_are_due_ || massless_fault_;
  }
  /// Whether any of them are meetings or contacts of massive particles.
  [[nodiscard]] bool involve_stars() const;
  /// Gives every new particle its derivatives and first step.
  void start_new_particles();
  /// Makes all changes, and returns whether an event stops the run. It throws if a massless
  /// particle cannot be followed.
  bool make();

 private:
  void take_replacement();
  std::vector<double> sum_first_forces(StepBlock& block, double time);
  /// Puts the block, which has just had its first forces, into its schedule.
  void take_first_steps(StepBlock& block, const std::vector<double>& time_scales, double time);
  void synchronise(const std::vector<int>& rows, double time);
  void exchange(const std::vector<int>& old_rows, const std::vector<int>& new_rows);
  void regroup_meetings(double time, bool as_one);
  bool resolve(const Contact& contact, std::vector<int>& changed);
  /// Returns the row that is left.
  int merge(const Contact& contact);
  bool remove_escapers();

  IntegratorState& state_;
  Groups& groups_;
  BlockForces& forces_;
  RunView& view_;
  Outcomes outcomes_;
  StepBlock& massive_;
  StepBlock& massless_;
  double total_pull_ = state_.total_pull();

  std::optional<Particles> replacement_;
  std::vector<int> new_rows_;  ///< Hermite particles that are not yet in the schedule
  std::vector<Meeting> meetings_;
  bool escapers_are_due_ = false;
  std::optional<std::string> massless_fault_;
};

}  // namespace kyoho
