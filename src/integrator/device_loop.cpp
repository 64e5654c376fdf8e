#include "integrator/device_loop.hpp"

#include <algorithm>
#include <cmath>

#include "integrator/hermite.hpp"

namespace kyoho {
namespace {

/// Whether a target is so near its nearest neighbour that the device would hand it over. Unlike
/// `EncounterScales::close_distance`, the device's distance is not cut in a strong tide.
bool is_in_encounter(const IntegratorState& state, const StepBlock& block, int target) {
  if (!state.rules.regularise || block.nearest[target] < 0) return false;
  const EncounterScales& scales = state.scales;
  const double close = Hermite<4>::kyoho_close_distance(
      state.sources[block.rows[target]].mass + state.sources[block.nearest[target]].mass,
      scales.close_per_pull(), scales.least_close(0), scales.most_close());
  return block.nearest_r2[target] < close * close;
}

}  // namespace

std::uint64_t DeviceLoop::host_tick() const {
  return std::min(
      {state_.schedule.next_tick(), state_.massless.next_tick(), massless_.next_tick()});
}

loop::Word DeviceLoop::host_clock() const { return stars_.clock_at(host_tick()); }

bool DeviceLoop::is_host_idle() const {
  return state_.schedule.queue.empty() && state_.massless.queue.empty() && massless_.is_empty() &&
         state_.groups.empty() && state_.rules.escape_radius == 0 && state_.share.hand_overs == 0;
}

double DeviceLoop::next_time(const End& end) const {
  const loop::Word next =
      is_after(stars_.next_clock(), host_clock()) ? host_clock() : stars_.next_clock();
  const double time = state_.time_at(next - stars_.clock_at(0));
  return end.first > state_.schedule.cycle ? time : std::min(time, end.second);
}

bool DeviceLoop::prepare(const End& end) {
  // The clock wraps, so a launch cannot look farther ahead.
  constexpr std::int64_t most_cycles = 512;
  if (is_ahead_) return false;
  const std::int64_t cycles = std::min(end.first - state_.schedule.cycle, most_cycles);
  loop::Word last = stars_.clock_of(end.second) + static_cast<loop::Word>(cycles) * ticks_per_cycle;
  if (!is_host_idle() && is_after(last, host_clock())) last = host_clock();
  // A contact inside a group may stop the run, and the device could not go back to it.
  if (state_.rules.collisions != Collisions::none && groups_.next_start() < state_.max_step) {
    const loop::Word start = stars_.clock_of(groups_.next_start());
    if (is_after(last, start)) last = start;
  }
  if (is_after(stars_.next_clock(), last)) return false;

  const int round = stars_.device().system().report->round;
  loop::Command& command =
      stars_.begin_command(loop::Task::step, stars_.clock_at(state_.schedule.tick), false);
  command.end = last;
  command.first_round = command.store_count == 0 ? round : 0;
  command.forget_closest = std::exchange(was_audited_, false) ? 1 : 0;
  return true;
}

void DeviceLoop::move_clock_to(loop::Word clock) {
  const std::uint64_t ticks = clock - stars_.clock_at(0);
  state_.schedule.move_to(ticks);
  state_.massless.move_to(ticks);
  state_.time = std::max(state_.time, state_.time_of_last_block());
}

void DeviceLoop::take_report() {
  const loop::System& system = stars_.device().system();
  const loop::Report& report = *system.report;
  stars_.set_next_clock(report.next_clock);
  state_.steps += report.steps;
  if (report.blocks == 0) return;
  const bool has_handed_over = std::any_of(report.handed, report.handed + system.workers,
                                           [](int count) { return count > 0; });
  is_ahead_ = has_handed_over || (!is_host_idle() && report.clock == host_clock());
  block_clock_ = report.clock;
  const std::int64_t cycle = state_.schedule.cycle;
  move_clock_to(is_ahead_ ? report.clock_before : report.clock);
  // The host counts the block that it finishes.
  state_.blocks += report.blocks - (is_ahead_ ? 1 : 0);
  // The audit is of the last end of a cycle, which may be the block that the host is to finish.
  if (state_.schedule.cycle != cycle && !(is_ahead_ && report.clock % ticks_per_cycle == 0) &&
      guard_.wants_energy()) {
    guard_.observe(audit(), 0);
  }
  own_steps_ = is_ahead_ ? state_.schedule.block_size_at(block_clock_ - stars_.clock_at(0)) : 0;
  if (has_handed_over) stars_.hold(stars_.take_handed());
}

bool DeviceLoop::advance(const End& end) {
  if (!std::exchange(is_launched_, false)) {
    if (!prepare(end)) return true;
    stars_.device().run();
  }
  take_report();
  return is_ahead_;
}

int DeviceLoop::step_massless(std::uint64_t tick, double until, double total_pull) {
  massless_.refuse_if_lost();
  return state_.scales.few_bodies && !state_.groups.empty()
             ? around_group_.step(tick, until, total_pull)
             : in_cluster_.step(tick, total_pull);
}

void DeviceLoop::finish_block(const StepBlock& block) {
  // The device has counted the steps that it undid.
  if (std::exchange(is_ahead_, false)) state_.steps -= block.count - own_steps_;
}

void DeviceLoop::release_quiet_stars(const StepBlock& block) {
  std::vector<Schedule::Entry> released;
  for (int i = 0; i < block.count; ++i) {
    if (groups_.is_left_alone(block.rows[i]) && !probes_.is_close_to_another(i))
      released.push_back(block.entries[i]);
  }
  stars_.release(released);
}

void DeviceLoop::count_hand_over(const StepBlock& block) {
  DeviceShare& share = state_.share;
  if (!stars_.is_split() && !share.is_resting) return;
  for (int i = 0; i < block.count; ++i) {
    if (stars_.is_split() || !groups_.is_left_alone(block.rows[i]) ||
        is_in_encounter(state_, block, i)) {
      ++share.hand_overs;
      return;
    }
  }
}

void DeviceLoop::choose_loop_for_cycle() {
  // A hand-over costs about what the device saves on so many steps.
  constexpr std::int64_t steps_per_hand_over = 200;
  DeviceShare& share = state_.share;
  const std::int64_t hand_overs = std::exchange(share.hand_overs, 0);
  share.is_resting = false;
  // Every star takes at least one step in a cycle.
  if (hand_overs == 0 || stars_.choice().is_forced() ||
      hand_overs * steps_per_hand_over <= stars_.massive_count())
    return;
  make_whole();
  std::int64_t steps = 0;
  for (const Schedule::Entry& entry : state_.schedule.queue) {
    // A very short step does not last.
    steps += std::min(std::int64_t{1} << entry.level, hand_overs);
  }
  share.is_resting = steps < hand_overs * steps_per_hand_over;
  if (share.is_resting && !share.on_device.empty()) stars_.end_share();
}

EnergySums DeviceLoop::audit() {
  const loop::System& system = stars_.device().system();
  const int slots = system.workers * system.slots_per_worker;
  EnergySums sums;
  int deepest = -1;
  for (int slot = 0; slot < slots; ++slot) {
    if (stars_.stepped_row(slot) < 0) continue;
    const loop::Audit& star = system.audits[slot];
    sums = {sums.kinetic + star.kinetic, sums.potential + star.potential, sums.field + star.field};
    if (deepest < 0 || star.closest > system.audits[deepest].closest) deepest = slot;
  }
  was_audited_ = true;
  if (deepest < 0) return sums;

  // The other star of the encounter took about as short a step at about the same time.
  const loop::Word closest = system.audits[deepest].closest;
  const auto ticks_between = [](loop::Word later, loop::Word earlier) {
    return static_cast<double>(static_cast<std::int64_t>(later - earlier));
  };
  const int level = static_cast<int>(closest >> 56) - 1;
  int partner = -1;
  double least_gap = 1024.0 * static_cast<double>(ticks_of(level));
  for (int slot = 0; slot < slots; ++slot) {
    if (slot == deepest || stars_.stepped_row(slot) < 0) continue;
    const loop::Word other = system.audits[slot].closest;
    const double gap = std::abs(ticks_between(other << 8, closest << 8)) +
                       static_cast<double>(ticks_of(static_cast<int>(other >> 56) - 1));
    if (gap < least_gap) partner = slot;
    least_gap = std::min(least_gap, gap);
  }
  if (partner < 0) return sums;
  const double time = ticks_between(closest << 8, stars_.clock_at(0)) * state_.tick_length();
  guard_.note_encounter(level, stars_.stepped_row(deepest), stars_.stepped_row(partner), time);
  return sums;
}

void DeviceLoop::fetch_sources() { stars_.fetch_sources(block_clock_, is_ahead_); }

void DeviceLoop::forget() {
  stars_.forget();
  massless_.forget();
  around_group_.forget();
}

void DeviceLoop::make_whole() {
  stars_.make_whole(block_clock_, is_ahead_);
  // The device has taken a block that the state has not.
  if (std::exchange(is_ahead_, false)) stars_.end_share();
}

}  // namespace kyoho
