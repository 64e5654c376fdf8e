#include "integrator/device_stars.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "integrator/loop_rules.hpp"

namespace kyoho {
namespace {

static_assert(loop::tick_bits == deepest_level);
constexpr int held_level = -1;

loop::Word word_of(double number) {
  loop::Word word = 0;
  std::memcpy(&word, &number, sizeof word);
  return word;
}

}  // namespace

int DeviceStars::stepped_row(int slot) const {
  const int row = rows_[slot];
  return row >= 0 && state_.share.is_on_device(row) ? row : -1;
}

std::vector<bool> DeviceStars::massive_particles() const {
  std::vector<bool> is_particle(state_.size());
  for (const Schedule::Entry& entry : state_.schedule.queue) is_particle[entry.row] = true;
  // A new particle is held before it is in the schedule.
  for (const int row : held_) is_particle[row] = true;
  for (int row = 0; row < state_.size() && is_split_; ++row) {
    is_particle[row] = is_particle[row] || state_.share.is_on_device(row);
  }
  return is_particle;
}

loop::Word* DeviceStars::record_of(int row) const {
  return device_->system().records +
         static_cast<std::size_t>(slots_[row]) * loop::star_words(static_cast<int>(state_.order));
}

double DeviceStars::span2_of(int row, double time) const {
  const Group* group = groups_.at(row);
  return group == nullptr ? 0 : std::pow(groups_.perturbing_volume(*group, time), 2.0 / 3);
}

void DeviceStars::write(int row, int level) {
  const Source& source = state_.sources[row];
  loop::Word* record = record_of(row);
  record[loop::star_pull] = word_of(source.mass);
  record[loop::star_clock] = clock_of(source.time);
  record[loop::star_depth] = level + 1;
  // A held group's hull changes within its step, and a resumed run must write the same record.
  const Group* held_group = level == held_level ? groups_.at(row) : nullptr;
  record[loop::star_radius] = word_of(held_group != nullptr ? lasting_radius(state_, *held_group)
                                                            : hull_radius(state_, groups_, row, 0));
  record[loop::star_span2] = word_of(level == held_level ? 0 : span2_of(row, 0));
  for (int k = 0; k < static_cast<int>(state_.order); ++k) {
    std::memcpy(record + loop::star_motion + 3 * k, (source.*source_motion[k]).data(),
                sizeof(Vec3));
  }
}

int DeviceStars::read(int row) {
  Source& source = state_.sources[row];
  const loop::Word* record = record_of(row);
  source.time = state_.time_at(record[loop::star_clock] - clock_at(0));
  for (int k = 0; k < static_cast<int>(state_.order); ++k) {
    std::memcpy((source.*source_motion[k]).data(), record + loop::star_motion + 3 * k,
                sizeof(Vec3));
  }
  return static_cast<int>(record[loop::star_depth]) - 1;
}

bool DeviceStars::open() {
  Scale scale;
  for (const Schedule::Entry& entry : state_.schedule.queue) {
    const Source& star = state_.sources[entry.row];
    scale.include(Scale::of_source(star.position.data(), star.velocity.data(), star.mass,
                                   state_.law.softening * state_.law.softening));
  }
  DeviceShare& share = state_.share;
  if (share.on_device.empty() && !fits_float(scale, scale, state_.order)) share.needs_double = true;
  const Precision arithmetic = share.needs_double ? Precision::double_ : state_.precision;
  if (device_ && arithmetic == device_->options().precision) return true;

  std::vector<int> massive;
  for (int row = 0; row < state_.size(); ++row) {
    if (state_.has_address(row)) massive.push_back(row);
  }
  device_.reset();
  device_ = choice_.open(state_, static_cast<int>(massive.size()), arithmetic);
  if (!device_) return false;
  const loop::System& system = device_->system();
  slots_.assign(state_.size(), -1);
  rows_.assign(static_cast<std::size_t>(system.workers) * system.slots_per_worker, -1);
  // Rows are dealt in turn, since a file may be sorted by radius or begin with its binaries.
  for (int k = 0; k < static_cast<int>(massive.size()); ++k) {
    slots_[massive[k]] = k % system.workers * system.slots_per_worker + k / system.workers;
    rows_[slots_[massive[k]]] = massive[k];
  }
  return true;
}

void DeviceStars::load() {
  std::vector<std::uint8_t>& on_device = state_.share.on_device;
  const DeviceShare before = state_.share;
  const bool is_new = on_device.empty();
  on_device.assign(state_.size(), 0);
  std::fill_n(device_->system().records,
              rows_.size() * loop::star_words(static_cast<int>(state_.order)), 0);
  held_.clear();
  for (const auto& [row, level] : state_.schedule.queue) {
    const bool was_on_device = before.is_on_device(row);
    on_device[row] = (is_new || was_on_device) && groups_.is_left_alone(row) ? 1 : 0;
    if (on_device[row] == 0) held_.insert(row);
    if (on_device[row] != 0) groups_.put_to_sleep(row);
    if (on_device[row] == 0 && was_on_device) groups_.wake(row, level);
    write(row, on_device[row] != 0 ? level : held_level);
  }
  device_->system().rules = rules_of(state_, state_.total_pull());
  stored_.clear();
  stores_all_ = is_loaded_ = true;
  next_clock_ = clock_at(state_.schedule.tick) + 1;
  widest_asleep_.reset();
}

bool DeviceStars::split() {
  if (is_split_ || is_declined_ || state_.share.is_resting) return is_split_;
  if (!is_loaded_ && !open()) {
    end_share();
    state_.share = {};
    is_declined_ = true;
    return false;
  }
  if (!is_loaded_) load();
  std::vector<Schedule::Entry>& queue = state_.schedule.queue;
  const auto has_gone = [&](const auto& entry) { return state_.share.is_on_device(entry.row); };
  queue.erase(std::remove_if(queue.begin(), queue.end(), has_gone), queue.end());
  // It goes by the masses alone, so that it does not depend on when the run was looked at.
  Scale masses;
  for (const double mass : state_.mass) {
    if (mass > 0)
      masses.include(Scale::of_source(Vec3{}.data(), nullptr, state_.law.constant * mass, 0));
  }
  farthest_target_ = farthest_in_float(masses, state_.total_pull(), state_.order);
  return is_split_ = true;
}

void DeviceStars::fetch_sources(loop::Word clock, bool before_block) {
  begin_command(loop::Task::fetch, clock, before_block);
  device_->run();
  for (int slot = 0; slot < static_cast<int>(rows_.size()); ++slot) {
    if (stepped_row(slot) >= 0) read(rows_[slot]);
  }
}

void DeviceStars::make_whole(loop::Word clock, bool before_block) {
  if (!is_split_) return;
  fetch_sources(clock, before_block);
  std::vector<Schedule::Entry> entries;
  for (int row = 0; row < state_.size(); ++row) {
    if (!state_.share.is_on_device(row)) continue;
    entries.push_back({row, static_cast<int>(record_of(row)[loop::star_depth]) - 1});
  }
  state_.schedule.insert(entries, static_cast<int>(entries.size()));
  is_split_ = false;
}

void DeviceStars::end_share() {
  for (const auto& [row, level] : state_.schedule.queue) {
    if (state_.share.is_on_device(row)) groups_.wake(row, level);
  }
  state_.share.on_device.clear();
  held_.clear();
  is_loaded_ = false;
}

void DeviceStars::forget() {
  device_.reset();
  held_.clear();
  is_declined_ = is_loaded_ = is_split_ = false;
}

void DeviceStars::start_cycle_of_shown_stars() {
  for (int row = 0; row < state_.size() && is_split_; ++row) {
    if (state_.share.is_on_device(row)) state_.sources[row].time -= state_.max_step;
  }
}

void DeviceStars::note_store(int row) {
  if (!stores_all_) stored_.push_back(slots_[row]);
}

void DeviceStars::store_held(int row) {
  held_.insert(row);
  write(row, held_level);
  note_store(row);
}

void DeviceStars::remove(int row) {
  held_.erase(row);
  std::fill_n(record_of(row), loop::star_words(static_cast<int>(state_.order)), 0);
  note_store(row);
}

void DeviceStars::release(const std::vector<Schedule::Entry>& entries) {
  std::vector<int> rows;
  for (const auto& [row, level] : entries) {
    rows.push_back(row);
    held_.erase(row);
    state_.share.on_device[row] = 1;
    groups_.put_to_sleep(row);
    if (groups_.at(row) != nullptr) widest_asleep_.reset();
    write(row, level);
    note_store(row);
    const loop::Word end = clock_at(state_.schedule.tick) + ticks_of(level);
    if (is_after(next_clock_, end)) next_clock_ = end;
  }
  state_.schedule.remove(rows);
}

void DeviceStars::send_stores() {
  if (!stores_all_ && stored_.empty()) return;
  begin_command(loop::Task::look, clock_at(state_.schedule.tick), false);
  device_->run();
}

loop::Command& DeviceStars::begin_command(loop::Task task, loop::Word clock, bool before_block) {
  std::sort(stored_.begin(), stored_.end());
  stored_.erase(std::unique(stored_.begin(), stored_.end()), stored_.end());
  std::copy(stored_.begin(), stored_.end(), device_->stored());
  loop::System& system = device_->system();
  system.rules.encounters = encounters_of(state_);
  system.command = {};
  system.command.task = task;
  system.command.clock = clock;
  system.command.before_block = before_block ? 1 : 0;
  system.command.store_count =
      std::exchange(stores_all_, false) ? -1 : static_cast<int>(stored_.size());
  stored_.clear();
  return system.command;
}

std::vector<Schedule::Entry> DeviceStars::take_handed() {
  const loop::System& system = device_->system();
  std::vector<Schedule::Entry> entries;
  for (int worker = 0; worker < system.workers; ++worker) {
    for (int k = 0; k < system.report->handed[worker]; ++k) {
      const int row = rows_[system.handed[worker * system.slots_per_worker + k]];
      entries.push_back({row, read(row)});
    }
  }
  std::sort(entries.begin(), entries.end(), [](auto a, auto b) { return a.row < b.row; });
  return entries;
}

void DeviceStars::hold(const std::vector<Schedule::Entry>& entries) {
  for (const auto& [row, level] : entries) {
    held_.insert(row);
    state_.share.on_device[row] = 0;
    if (groups_.at(row) == nullptr) continue;
    groups_.wake(row, level);
    widest_asleep_.reset();
    // The device still has the size that it had in its sleep.
    store_held(row);
  }
  state_.schedule.insert(entries, static_cast<int>(entries.size()));
}

double DeviceStars::widest_span2() {
  if (!widest_asleep_) {
    widest_asleep_ = 0;
    for (const auto& [row, group] : state_.groups) {
      if (state_.share.is_on_device(row))
        widest_asleep_ = std::max(*widest_asleep_, span2_of(row, 0));
    }
  }
  return *widest_asleep_;
}

}  // namespace kyoho
