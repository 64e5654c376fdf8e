#include "integrator/run_view.hpp"

#include <algorithm>

#include "integrator/correction.hpp"
#include "kyoho/analysis.hpp"

namespace kyoho {

std::vector<Phase> RunView::stored_phases(const StepBlock& block) const {
  std::vector<Phase> phases(block.count);
  for (int i = 0; i < block.count; ++i) {
    phases[i] = {state_.sources[block.rows[i]].position, state_.sources[block.rows[i]].velocity};
  }
  return phases;
}

/// Brings a copy of every particle in a schedule to `time`.
std::vector<Phase> RunView::finish_steps(StepBlock& block, const Schedule& schedule, double time) {
  block.fill(schedule);
  forces_.evaluate(block, time, Purpose::look);
  return corrected_phases(state_, block, time);
}

void RunView::observe_energy(const StepBlock& block, const std::vector<Phase>& phases, double time,
                             EnergySums sums) {
  auto& [kinetic, potential, field] = sums;
  for (int i = 0; i < block.count; ++i) {
    const double pull = state_.sources[block.rows[i]].mass;
    kinetic += pull * squared(phases[i].velocity) / 2;
    // The potentials are those of the predicted positions, so the corrector's work is added.
    potential += pull * (block.potential[i] / 2 -
                         dot(block.force[0][i], phases[i].position - block.motion[0][i]));
    if (!block.field.empty()) field += pull * block.field[i].potential;
  }
  guard_.observe(sums, groups_.energy(time));
}

void RunView::watch_energy(const StepBlock& block) {
  if (block.count > 0) guard_.follow_shortest_step();
  const double time = state_.time_at(state_.schedule.tick);
  if (device_.stars().is_split()) {
    if (state_.schedule.tick != 0 || !guard_.wants_energy()) return;
    observe_energy(block, stored_phases(block), time, device_.audit());
  } else if (block.count > 0 && block.count == state_.schedule.size() && guard_.wants_energy()) {
    observe_energy(block, time);
  } else if (block.count > 0) {
    look_if_overdue(time);
  }
}

void RunView::look_if_overdue(double time) {
  if (!guard_.wants_own_call()) return;
  device_.make_whole();
  observe_energy(massive_, finish_steps(massive_, state_.schedule, time), time);
}

Particles RunView::rows_from(const std::vector<Phase>& massive, const std::vector<Phase>& massless,
                             double time) {
  Particles rows(state_.size());
  rows.mass() = state_.mass;
  std::vector<Vec3>& position = rows.position();
  std::vector<Vec3>& velocity = rows.velocity();
  const auto place = [&](int row, const Phase& phase) {
    position[row] = phase.position;
    velocity[row] = phase.velocity;
  };
  for (int i = 0; i < massless_.count; ++i) place(massless_.rows[i], massless[i]);
  for (int i = 0; i < massive_.count; ++i) {
    place(massive_.rows[i], massive[i]);
    if (groups_.at(massive_.rows[i]) == nullptr) continue;
    const Group stars = groups_.stars(massive_.rows[i], time);
    for (const Member& star : stars.members)
      place(star.body.row, massive[i] + star.phase + star.low);
  }
  return rows;
}

Particles RunView::all_rows() {
  device_.make_whole();
  device_.massless().make_whole();
  massive_.fill(state_.schedule);
  massless_.fill(state_.massless);
  return rows_from(stored_phases(massive_), stored_phases(massless_), 0);
}

bool RunView::rules_out_escapes() {
  if (device_.massless().is_empty()) return false;
  device_.make_whole();
  std::vector<std::pair<int, Vec3>> places;
  for (const Schedule::Entry& entry : state_.schedule.queue) {
    const Vec3& place = state_.sources[entry.row].position;
    if (groups_.at(entry.row) == nullptr) {
      places.emplace_back(entry.row, place);
      continue;
    }
    for (const Member& star : groups_.stars(entry.row, 0).members)
      places.emplace_back(star.body.row, place + star.phase.position + star.low.position);
  }
  // The search takes the stars in the order of their rows, and so finds this very centre.
  std::sort(places.begin(), places.end());
  Particles stars;
  for (const auto& [row, place] : places) stars.add(state_.mass[row], place, {});
  const Vec3 centre = places.empty() ? Vec3{} : density_centre(stars);

  const double safe2 = 0.9999 * state_.rules.escape_radius * state_.rules.escape_radius;
  const auto is_safe = [&](const Vec3& place) { return squared_distance(place, centre) < safe2; };
  if (!std::all_of(stars.position().begin(), stars.position().end(), is_safe)) return false;
  device_.massless().recall_beyond(centre, safe2);
  return std::all_of(
      state_.massless.queue.begin(), state_.massless.queue.end(),
      [&](const Schedule::Entry& entry) { return is_safe(state_.sources[entry.row].position); });
}

Particles RunView::present_rows(Particles rows) const {
  rows.set_snapshot(state_.snapshot);
  rows.set_time(state_.time);
  rows.id() = state_.id;
  rows.radius() = state_.radius;
  std::vector<int> gone;
  for (int row = 0; row < state_.size(); ++row) {
    if (state_.fate[row] != Fate::present) gone.push_back(row);
  }
  rows.remove(gone);
  return rows;
}

Particles RunView::particles() {
  device_.make_whole();
  device_.massless().make_whole();
  const double time = state_.now();
  // At the start of a cycle every step is complete, and only an unseen energy needs a force call.
  const auto phases = [&](StepBlock& block, const Schedule& schedule, bool with_forces) {
    if (with_forces) return finish_steps(block, schedule, time);
    block.fill(schedule);
    return stored_phases(block);
  };
  const bool is_observed = time > 0 || guard_.has_waited(1);
  const std::vector<Phase> massive = phases(massive_, state_.schedule, is_observed);
  if (is_observed) observe_energy(massive_, massive, time);
  return present_rows(rows_from(massive, phases(massless_, state_.massless, time > 0), time));
}

}  // namespace kyoho
