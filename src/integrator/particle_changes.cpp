#include "integrator/particle_changes.hpp"

#include <algorithm>
#include <utility>

#include "integrator/cluster_in_field.hpp"
#include "integrator/correction.hpp"
#include "integrator/first_steps.hpp"
#include "integrator/massless_limits.hpp"
#include "support/text.hpp"

namespace kyoho {
namespace {

bool holds(const std::vector<int>& rows, int row) {
  return std::count(rows.begin(), rows.end(), row) != 0;
}

/// The median of the fields' tides, roughly.
double typical_tide(const StepBlock& block) {
  std::vector<double> tides;
  for (int i = 0; i < block.count; ++i) {
    const auto& force = block.field[i].force;
    const double tide = 3 * length({force[0], force[1], force[2]}) / length(block.motion[0][i]);
    if (std::isfinite(tide)) tides.push_back(tide);
  }
  if (tides.empty()) return 0;
  const auto middle = tides.begin() + static_cast<std::ptrdiff_t>(tides.size() / 2);
  std::nth_element(tides.begin(), middle, tides.end());
  return *middle;
}

}  // namespace

void ParticleChanges::plan_steps(StepBlock& block, double time) {
  const int candidates = block.is_massless || state_.groups.empty() ? 0 : block.count;
  for (int i = 0; i < candidates; ++i) {
    auto& [row, level] = block.entries[i];
    if (groups_.at(row) == nullptr) continue;
    level = std::max(level, state_.level_within(groups_.longest_step(row, time)));
  }
  if (block.is_massless && state_.rules.regularise)
    massless_fault_ = limit_massless_steps(state_, groups_, block, time);
  if (state_.rules.collisions != Collisions::none)
    keep_clear(state_, groups_, block, time, state_.contacts);
  if (block.is_massless && state_.scales.few_bodies) {
    // The order of this block depends on which particles a GPU has had.
    std::stable_sort(
        state_.contacts.begin(), state_.contacts.end(),
        [](const Contact& a, const Contact& b) { return a.stars[0].row < b.stars[0].row; });
  }
  for (int i = 0; i < candidates; ++i) {
    const auto [row, level] = block.entries[i];
    if (groups_.at(row) != nullptr) groups_.resume(row, time + state_.step_at(level));
  }
}

void ParticleChanges::note_after(const StepBlock& block, double time) {
  if (state_.rules.regularise) find_meetings(state_, groups_, block, time, meetings_);
  escapers_are_due_ = state_.schedule.tick == 0 && state_.rules.escape_radius > 0;
}

bool ParticleChanges::involve_stars() const {
  const auto is_massive = [&](const Contact& contact) {
    return state_.mass[contact.stars[0].row] > 0;
  };
  return !meetings_.empty() ||
         std::any_of(state_.contacts.begin(), state_.contacts.end(), is_massive);
}

int ParticleChanges::merge(const Contact& contact) {
  // The energy that is booked depends on where all the others are.
  const bool was_split = forces_.make_whole();
  const int kept = outcomes_.merge(contact);
  total_pull_ = state_.total_pull();
  if (was_split) forces_.split();
  return kept;
}

bool ParticleChanges::resolve_in_group(const Contact& contact) {
  const Action action = outcomes_.decide(contact);
  if (action != Action::remove) return action == Action::stop;
  merge(contact);
  // The device loop knows a group by the radius of its widest star, which has grown.
  forces_.store(contact.particles[0]);
  return false;
}

/// Returns the targets' time scales.
std::vector<double> ParticleChanges::sum_first_forces(StepBlock& block, double time) {
  const int terms = static_cast<int>(state_.order) / 2;
  // Snap and crackle depend on every particle's acceleration and jerk, so they take a second pass.
  for (int known = 0; known < terms; known += 2) {
    forces_.evaluate(block, time, Purpose::start);
    for (int i = 0; i < block.count; ++i) {
      for (int k = known; k < std::min(known + 2, terms); ++k) {
        state_.sources[block.rows[i]].*source_motion[k + 2] = block.force[k][i];
      }
    }
    if (!block.is_massless) forces_.store(block);
  }
  return time_scales_of(state_, block, time, total_pull_);
}

void ParticleChanges::take_first_steps(StepBlock& block, const std::vector<double>& time_scales,
                                       double time) {
  for (int i = 0; i < block.count; ++i)
    block.entries[i].level = first_level(state_, time_scales[i]);
  plan_steps(block, time);
  (block.is_massless ? state_.massless : state_.schedule).insert(block.entries, block.count);
}

void ParticleChanges::take_replacement() {
  const bool is_first = state_.sources.empty();
  state_.take_rows(*replacement_);
  groups_.index();
  view_.forget_rows();
  total_pull_ = state_.total_pull();
  new_rows_.clear();
  meetings_.clear();
  escapers_are_due_ = false;
  massless_fault_.reset();
  forces_.store_all();
  massive_.fill(state_.schedule);
  massless_.fill(state_.massless);
  std::vector<double> time_scales = sum_first_forces(massive_, 0);
  if (state_.rules.has_fields()) state_.scales.field_tide = typical_tide(massive_);
  if (state_.rules.has_fields() && is_first)
    state_.energy_scale = energy_scale_in_field(state_, massive_);

  // The massless particles have a say only if the others have none, so as not to change them.
  std::optional<double> max_step =
      state_.max_step > 0 ? state_.max_step : max_step_for(time_scales);
  if (!max_step) max_step = max_step_for(sum_first_forces(massless_, 0));
  state_.max_step = max_step.value_or(usual_max_step);

  for (int i = 1; i < massive_.count && state_.scales.few_bodies; ++i) {
    meetings_.emplace_back(massive_.rows[0], massive_.rows[i]);
  }
  if (state_.rules.regularise) find_meetings(state_, groups_, massive_, 0, meetings_);
  // Groups change their neighbours' derivatives, and the search for contacts needs the largest
  // step.
  if (!meetings_.empty() || state_.rules.collisions != Collisions::none) {
    regroup_meetings(0, state_.scales.few_bodies);
    std::vector<int> rows = std::exchange(new_rows_, {});
    for (const Schedule::Entry& entry : state_.schedule.queue) rows.push_back(entry.row);
    massive_.fill(rows);
    time_scales = sum_first_forces(massive_, 0);
  }
  state_.schedule.queue.clear();
  take_first_steps(massive_, time_scales, 0);
  view_.observe_energy(massive_, 0);
  state_.massless.queue.clear();
  take_first_steps(massless_, sum_first_forces(massless_, 0), 0);
  replacement_.reset();
}

void ParticleChanges::start_new_particles() {
  if (replacement_) take_replacement();
  if (new_rows_.empty()) return;
  const double time = state_.time_at(state_.schedule.tick);
  massive_.fill(new_rows_);
  take_first_steps(massive_, sum_first_forces(massive_, time), time);
  new_rows_.clear();
}

/// Ends these particles' steps early, at `time`.
void ParticleChanges::synchronise(const std::vector<int>& rows, double time) {
  std::vector<int> behind;
  std::copy_if(rows.begin(), rows.end(), std::back_inserter(behind),
               [&](int row) { return state_.sources[row].time != time; });
  massive_.fill(behind);
  forces_.evaluate(massive_, time, Purpose::look);
  const std::vector<Phase> phases = corrected_phases(state_, massive_, time);
  for (int i = 0; i < massive_.count; ++i) {
    Source& source = state_.sources[behind[i]];
    source.position = phases[i].position;
    source.velocity = phases[i].velocity;
    source.time = time;
  }
}

void ParticleChanges::exchange(const std::vector<int>& old_rows, const std::vector<int>& new_rows) {
  state_.schedule.remove(old_rows);
  for (const int row : old_rows) forces_.remove(row);
  for (const int row : new_rows) forces_.store(row);
  new_rows_.insert(new_rows_.end(), new_rows.begin(), new_rows.end());
}

void ParticleChanges::regroup_meetings(double time, bool as_one) {
  const std::vector<std::vector<int>> sets = sets_of(meetings_);
  std::vector<int> old_rows;
  for (const std::vector<int>& set : sets) old_rows.insert(old_rows.end(), set.begin(), set.end());
  synchronise(old_rows, time);
  meetings_.clear();
  std::vector<int> new_rows;
  for (const std::vector<int>& set : sets) {
    const std::vector<int> made = regroup(state_, groups_, set, time, as_one);
    new_rows.insert(new_rows.end(), made.begin(), made.end());
  }
  exchange(old_rows, new_rows);
}

/// Returns whether the run is to stop. `changed` holds the Hermite particles that earlier contacts
/// at this time have replaced; their successors will find any contact again.
bool ParticleChanges::resolve(const Contact& contact, std::vector<int>& changed) {
  const int first = contact.stars[0].row;
  const int second = contact.stars[1].row;
  if (state_.fate[first] != Fate::present || state_.fate[second] != Fate::present ||
      state_.passing.count(std::minmax(first, second)) != 0) {
    return false;
  }
  const bool is_massless = state_.mass[first] == 0;
  const std::vector<int> rows(contact.particles.begin(), contact.particles.end());
  if (!is_massless && (holds(changed, rows[0]) || holds(changed, rows[1]))) return false;
  if (!is_massless && (groups_.at(rows[0]) != nullptr || groups_.at(rows[1]) != nullptr)) {
    // Once in one group, they are found to touch before its first step.
    synchronise(rows, contact.time);
    exchange(rows, regroup(state_, groups_, rows, contact.time, true));
    changed.insert(changed.end(), rows.begin(), rows.end());
    return false;
  }

  const Action action = outcomes_.decide(contact);
  if (action != Action::remove) return action == Action::stop;
  if (is_massless) {
    state_.remove_row(first);
    state_.massless.remove({first});
    massless_fault_.reset();  // If it was another's, it is found again.
    return false;
  }
  synchronise(rows, contact.time);
  const std::vector<int> kept = {merge(contact)};
  groups_.replace(rows, kept);
  exchange(rows, kept);
  changed.insert(changed.end(), rows.begin(), rows.end());
  return false;
}

bool ParticleChanges::remove_escapers() {
  if (view_.rules_out_escapes()) {
    escapers_are_due_ = false;
    return false;
  }
  const Particles rows = view_.all_rows();
  const Outcomes::Escapes escapes = outcomes_.remove_escapers(rows);
  escapers_are_due_ = false;
  state_.massless.remove(escapes.massless);
  // Every force changes when a mass goes, and the scales follow the system.
  if (escapes.massive) replace(view_.present_rows(rows));
  return escapes.stop;
}

bool ParticleChanges::make() {
  bool stop = false;
  while (are_pending()) {
    start_new_particles();
    if (!state_.contacts.empty()) {
      // Meetings are found again at the next steps, but only a massive contact may put them off.
      std::vector<int> changed;
      for (const Contact& contact : std::exchange(state_.contacts, {})) {
        stop = resolve(contact, changed) || stop;
        if (!changed.empty()) meetings_.clear();
      }
    } else if (!meetings_.empty()) {
      regroup_meetings(state_.time_at(state_.schedule.tick), false);
    } else if (escapers_are_due_) {
      stop = remove_escapers() || stop;
    } else if (const auto fault = std::exchange(massless_fault_, std::nullopt); fault && !stop) {
      throw Error(Status::over_limit, "at t = " + spell(state_.shown_time()) + ", " + *fault);
    }
  }
  return stop;
}

}  // namespace kyoho
