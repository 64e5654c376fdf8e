#include "integrator/schedule.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace kyoho {

int Schedule::block_size_at(std::uint64_t block_tick) const {
  const int coarsest = coarsest_level_at(block_tick);
  const auto waiting = std::find_if(queue.begin(), queue.end(),
                                    [=](const Entry& entry) { return entry.level < coarsest; });
  return static_cast<int>(waiting - queue.begin());
}

void Schedule::requeue(const std::vector<Entry>& block, int count) {
  if (count == 1) {
    queue[0] = block[0];
    return;
  }
  // Neighbours mostly share a level, so each waits for the other's count. Working from both ends at
  // once halves that wait.
  std::array<int, deepest_level + 1> front{};
  std::array<int, deepest_level + 1> back{};
  const Entry* const entries = block.data();
  std::uint64_t levels = 0;
  const int half = count / 2;
  for (int k = 0; k < half; ++k) {
    const int first = entries[k].level;
    const int last = entries[count - 1 - k].level;
    ++front[first];
    ++back[last];
    levels |= std::uint64_t{1} << first | std::uint64_t{1} << last;
  }
  if (count % 2 != 0) {
    ++front[entries[half].level];
    levels |= std::uint64_t{1} << entries[half].level;
  }
  for (int end = count; levels != 0; levels &= levels - 1) {
    const int level = __builtin_ctzll(levels);
    const int begin = end - front[level] - back[level];
    back[level] = std::exchange(end, begin);
    front[level] = begin;
  }
  Entry* const head = queue.data();
  for (int k = 0; k < half; ++k) {
    const Entry first = entries[k];
    const Entry last = entries[count - 1 - k];
    head[front[first.level]++] = first;
    head[--back[last.level]] = last;
  }
  if (count % 2 != 0) head[front[entries[half].level]] = entries[half];
}

void Schedule::insert(const std::vector<Entry>& block, int count) {
  const auto old_end = queue.insert(queue.end(), block.begin(), block.begin() + count);
  std::stable_sort(old_end, queue.end(), is_shorter);
  std::inplace_merge(queue.begin(), old_end, queue.end(), is_shorter);
}

void Schedule::remove(std::vector<int> rows) {
  if (rows.empty()) return;
  std::sort(rows.begin(), rows.end());
  const auto is_removed = [&](const Entry& entry) {
    return std::binary_search(rows.begin(), rows.end(), entry.row);
  };
  queue.erase(std::remove_if(queue.begin(), queue.end(), is_removed), queue.end());
}

}  // namespace kyoho
