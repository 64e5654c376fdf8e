#include "integrator/lent_particles.hpp"

#include <algorithm>
#include <chrono>
#include <cstring>
#include <numeric>
#include <set>
#include <utility>

#include "integrator/block_prediction.hpp"

namespace kyoho {

static_assert(massless::depth_count == deepest_level + 2);

int LentParticles::count_from(int level) const {
  return level > deepest_
             ? 0
             : std::accumulate(counts_.begin() + level, counts_.begin() + deepest_ + 1, 0);
}

std::uint64_t LentParticles::next_tick() const {
  if (is_empty()) return ticks_per_cycle;
  return state_.massless.tick_of({0, deepest_}) + ticks_of(deepest_);
}

void LentParticles::find_deepest() {
  for (deepest_ = deepest_level; deepest_ >= 0 && counts_[deepest_] == 0;) --deepest_;
}

bool LentParticles::open() {
  if (device_ || is_declined_) return is_in_use();
  try {
    device_ = choice_.open_massless(state_);
  } catch (const Error& error) {
    if (error.status() != Status::out_of_memory) throw;
  }
  is_declined_ = !device_;
  rows_ = state_.size();
  return is_in_use();
}

void LentParticles::lend(int due, const std::function<bool(const Schedule::Entry&)>& goes) {
  // The host must see a particle come out again that is passing through a star.
  std::set<int> passing;
  for (const auto& [first, second] : state_.passing) passing.insert({first, second});

  std::vector<Schedule::Entry>& queue = state_.massless.queue;
  const int order = static_cast<int>(state_.order);
  double* record = device_->records();
  int kept = 0;
  for (int k = 0; k < due; ++k) {
    if (k + fetch_ahead < due) fetch<4>(state_.sources[queue[k + fetch_ahead].row]);
    const auto [row, level] = queue[k];
    if (!goes(queue[k]) || passing.count(row) != 0) {
      queue[kept++] = queue[k];
      continue;
    }
    ++counts_[level];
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
  stored_ = due - kept;
  is_in_doubt_ = stored_ > 0;
  find_deepest();
}

std::vector<Schedule::Entry> LentParticles::read_records(int records) {
  const int order = static_cast<int>(state_.order);
  std::vector<Schedule::Entry> entries;
  const double* record = device_->records();
  for (int k = 0; k < records; ++k, record += massless::record_words(order)) {
    const Schedule::Entry entry{static_cast<int>(record[massless::record_row]),
                                static_cast<int>(record[massless::record_depth]) - 1};
    if (entry.level < 0) continue;
    entries.push_back(entry);
    --counts_[entry.level];
    Source& source = state_.sources[entry.row];
    source.time = state_.time_at(state_.massless.tick_of(entry));
    for (int n = 0; n < order; ++n) {
      std::memcpy((source.*source_motion[n]).data(), record + massless::record_motion + 3 * n,
                  sizeof(Vec3));
    }
  }
  find_deepest();
  std::sort(entries.begin(), entries.end(), goes_before);
  return entries;
}

std::vector<Schedule::Entry> LentParticles::take_back(int records) {
  std::vector<Schedule::Entry> entries = read_records(records);
  if (!entries.empty()) state_.massless.insert(entries, static_cast<int>(entries.size()));
  return entries;
}

template <class Call>
void LentParticles::call_device(const Call& call) {
  const auto began = std::chrono::steady_clock::now();
  is_in_doubt_ = true;
  call();
  seconds_ += std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
}

void LentParticles::refuse_if_lost() const {
  if (!is_in_doubt_) return;
  throw Error(
      Status::device_failure,
      device_->name() +
          ": the massless particles were lost when a step failed; resume from a checkpoint");
}

LentParticles::Stepped LentParticles::step(
    int coarsest_level, const std::function<massless::Outcome(MasslessDevice&, int)>& launch) {
  massless::Outcome outcome{};
  call_device([&] { outcome = launch(*device_, std::exchange(stored_, 0)); });
  Stepped stepped{0, take_back(outcome.left)};
  for (int level = 0; level <= deepest_level; ++level) {
    counts_[level] = (level < coarsest_level ? counts_[level] : 0) + outcome.stepped[level + 1];
    stepped.count += outcome.stepped[level + 1];
  }
  find_deepest();
  return stepped;
}

void LentParticles::recall(const massless::Recall& recall) {
  refuse_if_lost();
  int left = 0;
  call_device([&] { left = device_->recall(recall); });
  take_back(left);
  is_in_doubt_ = false;
}

void LentParticles::make_whole() {
  refuse_if_lost();
  if (!device_) return;
  std::vector<Schedule::Entry>& queue = state_.massless.queue;
  std::sort(queue.begin(), queue.end(), goes_before);
  if (is_empty()) return;
  call_device([&] { device_->fetch(); });
  const std::vector<Schedule::Entry> entries = read_records(state_.size());
  const auto old_end = queue.insert(queue.end(), entries.begin(), entries.end());
  std::inplace_merge(queue.begin(), old_end, queue.end(), goes_before);
  is_in_doubt_ = false;
}

void LentParticles::close() {
  make_whole();
  device_.reset();
}

void LentParticles::forget() {
  // A caller may edit the system at every step, which takes less time than opening the GPU.
  const bool still_fits = state_.size() <= rows_ && 2 * state_.size() > rows_;
  if (!still_fits || !is_empty() || is_in_doubt_) device_.reset();
  is_declined_ = is_in_doubt_ = false;
  counts_ = {};
  deepest_ = -1;
  stored_ = 0;
}

}  // namespace kyoho
