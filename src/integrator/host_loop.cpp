#include "integrator/host_loop.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <limits>
#include <utility>

#include "integrator/correction.hpp"
#include "support/text.hpp"

namespace kyoho {
namespace {

/// The work between pauses, in pairs, and what a block and a target cost beside their pairs.
constexpr std::int64_t pairs_per_pause = 30'000'000;
constexpr std::int64_t pairs_per_block = 10'000;
constexpr std::int64_t pairs_per_target = 100;

}  // namespace

HostLoop::HostLoop(IntegratorState& state, Gravity& gravity, EnergyGuard& guard,
                   const Options& options)
    : state_(state),
      device_(state, groups_, guard, options),
      forces_(state, gravity, groups_, fields_, device_),
      view_(state, groups_, forces_, guard, device_) {
  forces_.store_all();
}

std::optional<HostLoop::Halt> HostLoop::advance_groups(double time, bool may_pause) {
  for (double start = 0; (start = groups_.next_start()) < time;) {
    // The steps before this one are forgotten, so the system cannot be seen at an earlier time.
    state_.time = std::max(state_.time, state_.clock_at(start));
    if (may_pause && work_ >= pairs_per_pause) return Halt::paused;
    std::optional<Contact> contact;
    work_ += groups_.step(contact);
    if (contact && changes_.resolve_in_group(*contact)) return Halt::stopped;
  }
  return std::nullopt;
}

/// Only a contact needs them to go first, and then the device cannot pass their next step.
std::optional<HostLoop::Halt> HostLoop::advance_groups_before_device(const DeviceLoop::End& end) {
  if (state_.rules.collisions == Collisions::none || device_.is_launched()) return std::nullopt;
  return advance_groups(device_.next_time(end), true);
}

bool HostLoop::advance_device(const DeviceLoop::End& end) {
  const bool was_launched = device_.is_launched();
  const auto began = std::chrono::steady_clock::now();
  const bool is_turn_of_host = device_.advance(end);
  const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - began;
  device_seconds_ += spent.count();
  // Only MPI needs pauses at fixed blocks. A launch that was made for many was the whole turn.
  work_ += was_launched ? pairs_per_pause : static_cast<std::int64_t>(1e9 * spent.count());
  // The groups must be where the device is before anyone may look.
  if (!is_turn_of_host) advance_groups(state_.time_at(state_.schedule.tick), false);
  return is_turn_of_host;
}

LoopDevice* HostLoop::prepare_launch(double until) {
  if (changes_.are_pending() || !forces_.split()) return nullptr;
  LoopDevice& device = device_.stars().device();
  return device.system().workers == 1 && device_.prepare(state_.split_time(until)) ? &device
                                                                                   : nullptr;
}

/// The device may hand over more stars as it sums. Some may be due, and some may be binaries.
void HostLoop::sum_massive_forces(std::uint64_t tick) {
  const double time = state_.time_at(tick);
  for (;;) {
    const int held = state_.schedule.size();
    massive_.fill(state_.schedule, state_.schedule.block_size_at(tick));
    forces_.evaluate(massive_, time, Purpose::step);
    if (state_.schedule.size() == held) return;
    // Only binaries that have just been woken have steps left, and those cannot touch.
    advance_groups(time, false);
  }
}

/// The field's tide changes slowly, so once in a cycle is often enough.
void HostLoop::precess_sleeping_binaries() {
  device_.make_whole();
  std::vector<int> rows;
  std::vector<Vec3> centres;
  for (const auto& [row, group] : state_.groups) {
    if (!state_.share.is_on_device(row)) continue;
    rows.push_back(row);
    centres.push_back(state_.sources[row].position);
  }
  const std::vector<Tide> tides = fields_.tides(centres, 0);
  for (std::size_t k = 0; k < rows.size(); ++k) groups_.precess_in_sleep(rows[k], tides[k]);
  device_.stars().reload();
}

void HostLoop::step_block(std::uint64_t tick, double until) {
  const double time = state_.time_at(tick);
  const double lent_seconds = device_.massless().seconds();
  const int lent_steps = device_.step_massless(tick, until, changes_.total_pull());
  work_ += static_cast<std::int64_t>(1e9 * (device_.massless().seconds() - lent_seconds));
  massless_.fill(state_.massless, state_.massless.block_size_at(tick));
  // All that may fail comes before the first change.
  forces_.evaluate(massless_, time, Purpose::step);
  sum_massive_forces(tick);

  const std::optional<int> massless_collapse =
      correct(state_, massless_, tick, changes_.total_pull());
  const std::optional<int> collapse = correct(state_, massive_, tick, changes_.total_pull());
  const bool ends_cycle = tick == ticks_per_cycle;
  const double now = ends_cycle ? 0 : time;
  for (int i = 0; i < massive_.count && !state_.groups.empty(); ++i) {
    Group* group = groups_.at(massive_.rows[i]);
    if (group != nullptr) group->settle(time);
  }
  for (auto group = state_.groups.begin(); ends_cycle && group != state_.groups.end(); ++group) {
    group->second.start_cycle(time);
  }
  if (ends_cycle && massless_.count > 0) device_.stars().start_cycle_of_shown_stars();
  for (auto [block, schedule] :
       {std::pair(&massless_, &state_.massless), {&massive_, &state_.schedule}}) {
    schedule->move_to(tick);
    if (block->count == 0) continue;
    changes_.plan_steps(*block, now);
    schedule->requeue(block->entries, block->count);
  }
  device_.massless().finish_block();
  forces_.store(massive_);

  const int count = massive_.count + massless_.count;
  const auto sources = static_cast<std::int64_t>(state_.schedule.queue.size());
  work_ += pairs_per_block + (sources + pairs_per_target) * count;
  state_.blocks += 1;
  state_.steps += count + lent_steps;
  state_.time = std::max(state_.time, state_.time_of_last_block());
  const bool is_split = device_.stars().is_split();
  if (is_split) device_.finish_block(massive_);
  if (collapse) report_collapse(massive_, *collapse);
  if (massless_collapse) report_collapse(massless_, *massless_collapse);
  changes_.note_after(massive_, now);
  device_.count_hand_over(massive_);
  view_.watch_energy(massive_);
  if (is_split && !changes_.involve_stars()) device_.release_quiet_stars(massive_);
  if (!ends_cycle) return;
  if (is_split && state_.rules.has_fields() && !state_.groups.empty()) precess_sleeping_binaries();
  device_.choose_loop_for_cycle();
}

HostLoop::Halt HostLoop::advance_briefly(double until) {
  work_ = 0;
  std::pair<std::int64_t, double> end = state_.split_time(until);
  std::optional<Halt> halt;
  while (!halt) {
    if (changes_.are_pending()) {
      // A new share waits, since it would give the device the very stars that are to change.
      if (changes_.involve_stars() && !state_.share.on_device.empty()) forces_.split();
      state_.time = std::min(state_.time, until);
      if (changes_.make()) halt = Halt::stopped;
      end = state_.split_time(until);
      continue;
    }
    if (forces_.split() && !device_.is_ahead()) {
      halt = work_ >= pairs_per_pause ? Halt::paused : advance_groups_before_device(end);
      if (halt || !advance_device(end)) continue;
    }
    const std::uint64_t tick = device_.host_tick();
    const bool is_due = state_.schedule.cycle < end.first ||
                        (state_.schedule.cycle == end.first && state_.time_at(tick) <= end.second);
    halt = is_due && work_ >= pairs_per_pause && !device_.is_ahead()
               ? Halt::paused
               : advance_groups(is_due ? state_.time_at(tick) : end.second, !device_.is_ahead());
    if (!halt && !is_due) halt = Halt::arrived;
    if (!halt) step_block(tick, until);
  }
  // A block's time is rounded, and must not pass for an arrival.
  const double just_before = std::nextafter(until, -std::numeric_limits<double>::infinity());
  state_.time = halt == Halt::arrived
                    ? until
                    : std::min(state_.time, halt == Halt::paused ? just_before : until);
  // A sum over more stars than these would keep a signal waiting.
  constexpr int most_to_look_at = 500'000;
  if (device_.stars().is_split() && state_.size() <= most_to_look_at)
    view_.look_if_overdue(state_.now());
  return *halt;
}

Particles HostLoop::particles() {
  if (changes_.replacement()) return *changes_.replacement();
  changes_.start_new_particles();
  return view_.particles();
}

void HostLoop::report_collapse(StepBlock& block, int target) {
  const int row = block.rows[target];
  if (!block.has_nearest || device_.stars().is_split()) {
    device_.make_whole();
    block.fill(std::vector{row});
    forces_.evaluate(block, state_.sources[row].time, Purpose::start);
    target = 0;
  }
  const int other = block.nearest[target];
  std::string text = "the step collapsed at t = " + spell(state_.physical_time(state_.now()));
  text += other < 0 ? " for " + state_.label(row)
                    : " as " + state_.label(row) + " met " + state_.label(other);
  if (state_.rules.has_fields()) text += ", or met a point where the field is not smooth";
  text += state_.law.softening > 0 ? "; a larger" : "; a";
  text += " softening length lets particles pass through each other";
  if (state_.precision != Precision::double_) text += ", and double precision follows them closer";
  throw Error(Status::over_limit, text);
}

}  // namespace kyoho
