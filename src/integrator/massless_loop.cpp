#include "integrator/massless_loop.hpp"

#include <algorithm>
#include <chrono>
#include <cstring>

#include "integrator/block_prediction.hpp"
#include "integrator/massless_limits.hpp"

namespace kyoho {
namespace {

static_assert(massless::most_branches == 2 * EncounterScales::few - 1);

/// What a particle was left to the host for is likely to last.
constexpr std::uint8_t steps_after_return = 8;

/// The escape radius counts from the stars' centre of mass, which is the group's centre but for
/// rounding. Nothing escapes within this squared distance of that.
double safe_distance2(const IntegratorState& state) {
  const double radius = state.rules.escape_radius;
  return radius > 0 ? 0.9999 * radius * radius : GroupBody::never;
}

using Branches = std::vector<MasslessForces::Branch>;

/// Appends a branch and all that are inside it.
void append_branch(massless::Step& step, const Branches& all, int index) {
  const auto& [body, point, first_part, wobble] = all[index];
  const int own = step.branch_count++;
  massless::Branch& branch = step.branches[own];
  std::memcpy(branch.motion, point.motion.data(), sizeof branch.motion);
  branch.pull = point.pull;
  if (body->is_star()) {
    Vec3 acceleration{};
    for (const MasslessForces::Branch& other : all) {
      if (!other.body->is_star() || other.body == body) continue;
      const Vec3 r = other.point.motion[0] - point.motion[0];
      acceleration += (other.point.pull / (squared(r) * length(r))) * r;
    }
    branch.star = {wobble, body->radius, {acceleration[0], acceleration[1], acceleration[2]}};
    return;
  }
  branch.pair = {GroupBody::never, 0, 0, 0, {}};
  if (body->is_binary()) {
    const Orbit& orbit = body->orbit;
    const double least = MasslessForces::least_apocentres * orbit.apocentre();
    branch.pair = {least * least,
                   orbit.frequency(),
                   orbit.apocentre(),
                   MasslessForces::mean_shape_noise * body->reduced_pull(),
                   {}};
    const std::array<GroupPoint, 4> ends = mean_shape(orbit, body->reduced_pull());
    for (int k = 0; k < 2; ++k)
      std::copy_n(ends[2 * k + 1].motion[0].data(), 3, branch.pair.axes[k]);
    branch.pull = orbit.pull;
  }
  append_branch(step, all, first_part);
  append_branch(step, all, first_part + 1);
  branch.inner = step.branch_count - own - 1;
}

}  // namespace

std::uint64_t MasslessLoop::next_tick() const {
  if (lent_level_ < 0) return ticks_per_cycle;
  return state_.massless.tick_of({0, lent_level_}) + ticks_of(lent_level_);
}

int MasslessLoop::least_block() const {
  // The launch looks at every row. A small system gets here only if the setting asks for it.
  return std::clamp(state_.size() / 16, 1, 64) + state_.size() / 8192;
}

bool MasslessLoop::open(double steps_ahead) {
  if (device_ || !choice_.pays_for_massless(state_, steps_ahead)) return is_in_use();
  try {
    device_ = choice_.open_massless(state_);
  } catch (const Error& error) {
    if (error.status() != Status::out_of_memory) throw;
  }
  is_declined_ = !device_;
  waits_.assign(state_.size(), 0);
  return is_in_use();
}

/// The host must see it come out again.
bool MasslessLoop::is_passing_through(int row) const {
  bool is_passing = false;
  for (const Member& member : state_.groups.begin()->second.members) {
    for_each_star(member.body, [&](const GroupBody& star) {
      is_passing = is_passing || state_.passing.count(std::minmax(row, star.row)) != 0;
    });
  }
  return is_passing;
}

int MasslessLoop::lend(std::uint64_t tick, double until) {
  std::vector<Schedule::Entry>& queue = state_.massless.queue;
  const int due = state_.massless.block_size_at(tick);
  // Once any particle is lent, a look at the run brings a record back for every row.
  const int least = lent_level_ < 0       ? std::max(least_block(), state_.size() / 32)
                    : next_tick() == tick ? 1
                                          : least_block();
  if (due < least) return 0;
  // These may be first steps, which are shorter.
  const double usual_step = state_.step_at(std::max(queue[due / 2].level - first_step_halvings, 0));
  if (!open(due * (until - state_.time) / usual_step)) return 0;

  const auto is_free = [&](const Schedule::Entry& entry) {
    return waits_[entry.row] == 0 && (state_.passing.empty() || !is_passing_through(entry.row));
  };
  int free = 0;
  int suited = 0;
  for (int k = 0; k < due; ++k) {
    if (!is_free(queue[k])) continue;
    if (++free == 2 * least_block()) finest_level_ = std::max(finest_level_, queue[k].level);
    if (queue[k].level <= finest_level_) ++suited;
  }

  const int order = static_cast<int>(state_.order);
  double* record = device_->records();
  int kept = 0;
  for (int k = 0; k < due; ++k) {
    if (k + fetch_ahead < due) fetch<4>(state_.sources[queue[k + fetch_ahead].row]);
    const auto [row, level] = queue[k];
    if (suited < least || level > finest_level_ || !is_free(queue[k])) {
      if (waits_[row] > 0) --waits_[row];
      queue[kept++] = queue[k];
      continue;
    }
    record[massless::record_row] = row;
    record[massless::record_depth] = level + 1;
    record[massless::record_radius] = state_.radius_of(row);
    for (int n = 0; n < order; ++n) {
      std::memcpy(record + massless::record_motion + 3 * n,
                  (state_.sources[row].*source_motion[n]).data(), sizeof(Vec3));
    }
    record += massless::record_words(order);
  }
  queue.erase(queue.begin() + kept, queue.begin() + due);
  return due - kept;
}

std::vector<Schedule::Entry> MasslessLoop::take_back(int records) {
  const int order = static_cast<int>(state_.order);
  std::vector<Schedule::Entry> entries;
  const double* record = device_->records();
  for (int k = 0; k < records; ++k, record += massless::record_words(order)) {
    const Schedule::Entry entry{static_cast<int>(record[massless::record_row]),
                                static_cast<int>(record[massless::record_depth]) - 1};
    if (entry.level < 0) continue;
    entries.push_back(entry);
    Source& source = state_.sources[entry.row];
    source.time = state_.time_at(state_.massless.tick_of(entry));
    for (int n = 0; n < order; ++n) {
      std::memcpy((source.*source_motion[n]).data(), record + massless::record_motion + 3 * n,
                  sizeof(Vec3));
    }
  }
  const auto by_row = [](Schedule::Entry a, Schedule::Entry b) { return a.row < b.row; };
  if (!std::is_sorted(entries.begin(), entries.end(), by_row))
    std::sort(entries.begin(), entries.end(), by_row);
  if (!entries.empty()) state_.massless.insert(entries, static_cast<int>(entries.size()));
  return entries;
}

void MasslessLoop::describe_stars(massless::Step& step, double time) {
  const auto& [row, group] = *state_.groups.begin();
  const Source& source = state_.sources[row];
  const PointMotion centre =
      with_order(state_.order, [&](auto order) { return predicted<order>(source, time); });
  std::memcpy(step.centre, centre.data(), sizeof step.centre);
  const Branches& branches = stars_.branches_of(group, time);
  for (int k = 0; k < static_cast<int>(group.members.size()); ++k) append_branch(step, branches, k);
}

template <class Call>
void MasslessLoop::call_device(const Call& call) {
  const auto began = std::chrono::steady_clock::now();
  is_in_doubt_ = true;
  call();
  seconds_ += std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
}

void MasslessLoop::refuse_if_lost() const {
  if (!is_in_doubt_) return;
  throw Error(
      Status::device_failure,
      device_->name() +
          ": the massless particles were lost when a step failed; resume from a checkpoint");
}

int MasslessLoop::step(std::uint64_t tick, double until, double total_pull) {
  refuse_if_lost();
  if (is_declined_ || !state_.scales.few_bodies || state_.groups.empty()) {
    make_whole();
    return 0;
  }
  const int stored = lend(tick, until);
  const int coarsest = coarsest_level_at(tick);
  if (stored == 0 && lent_level_ < coarsest) return 0;

  massless::Step step{};
  step.max_step = state_.max_step;
  step.eta = state_.eta;
  step.total_pull = total_pull;
  step.least_radians = BinarySize::least_radians;
  step.shallow = shallow;
  step.farthest2 = coarsest == 0 ? safe_distance2(state_) : GroupBody::never;
  step.coarsest_level = coarsest;
  step.finest_level = finest_level_;
  step.collides = state_.rules.collisions != Collisions::none ? 1 : 0;
  massless::Tally tally{};
  call_device([&] {
    describe_stars(step, state_.time_at(tick));
    tally = device_->step(stored, step);
  });
  lent_level_ = tally.deepest - 1;
  for (const Schedule::Entry& entry : take_back(tally.left)) waits_[entry.row] = steps_after_return;
  if (tally.steps < least_block()) finest_level_ = std::min(finest_level_, coarsest - 1);
  return tally.steps;
}

bool MasslessLoop::rules_out_escapes() {
  if (lent_level_ < 0) return false;
  const double safe2 = safe_distance2(state_);
  const auto& [row, group] = *state_.groups.begin();
  for (const MasslessForces::Branch& branch : stars_.branches_of(group, 0)) {
    if (!(squared(branch.point.motion[0]) < safe2)) return false;
  }
  // The lent particles have all just stepped, and would have come back from farther out.
  const Vec3& centre = state_.sources[row].position;
  const std::vector<Schedule::Entry>& queue = state_.massless.queue;
  return std::all_of(queue.begin(), queue.end(), [&](const Schedule::Entry& entry) {
    return squared_distance(state_.sources[entry.row].position, centre) < safe2;
  });
}

void MasslessLoop::make_whole() {
  refuse_if_lost();
  if (lent_level_ < 0) return;
  call_device([&] { device_->fetch(); });
  take_back(state_.size());
  lent_level_ = -1;
  is_in_doubt_ = false;
}

void MasslessLoop::forget() {
  // A caller may edit the system at every step, which takes less time than opening the GPU.
  const auto rows = static_cast<int>(waits_.size());
  const bool still_fits =
      state_.scales.few_bodies && state_.size() <= rows && 2 * state_.size() > rows;
  if (!still_fits || lent_level_ >= 0 || is_in_doubt_) device_.reset();
  is_declined_ = is_in_doubt_ = false;
  finest_level_ = lent_level_ = -1;
}

}  // namespace kyoho
