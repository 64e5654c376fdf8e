// Who steps next in the device loop.
//
// Any set of stars knows its own next block from its deepest level alone, and the system's next
// block holds either all of that or none of it. So a warp, and then a worker, sums itself up in one
// word, and one exchange of those words settles both the time and the targets.
#pragma once

#include "cuda/loop_worker.cuh"

namespace kyoho::kernels {

/// A depth is a level plus one, and 0 stands for no step at all.
KYOHO_DEVICE Word next_clock(Word clock, unsigned depth) {
  return (clock | ((Word{2} << loop::tick_bits >> greatest(depth, 1U)) - 1)) + 1;
}

/// That of the longest step that may begin or end at this clock.
KYOHO_DEVICE unsigned least_depth_at(Word clock) {
  return loop::tick_bits + 1 - hardware::lowest_bit(clock | Word{1} << loop::tick_bits);
}

/// Some stars' deepest step, and how many of them are in their next block.
struct DueCount {
  static constexpr int count_bits = 22;
  static constexpr unsigned marks = 1U << 28;
  static constexpr unsigned late = 1U << 29;

  unsigned bits;

  KYOHO_FUNCTION DueCount of(unsigned depth, unsigned count, bool has_marks) {
    return {depth << count_bits | count | (has_marks ? marks : 0)};
  }
  KYOHO_DEVICE unsigned depth() const { return bits >> count_bits & 63; }
  KYOHO_DEVICE int count() const { return static_cast<int>(bits & ((1U << count_bits) - 1)); }
  KYOHO_DEVICE int count_from(unsigned least_depth) const {
    return depth() >= least_depth ? count() : 0;
  }
};

/// The stars of a worker that are in its next block. A thread has the same stars for good: its
/// index, and every `threads`-th after that.
template <class V>
struct DueStars {
  using Shape = LoopShape<V>;

  DueCount header;
  unsigned least_depth;
  int first_rank;  ///< of this warp's, or -1 if it has none

  KYOHO_FUNCTION DueStars after(Word clock, const LoopWorker<V>& worker) {
    const int begin = worker.warp * warp_size;
    unsigned depth = 0;
    Word marks = 0;
#pragma unroll 1
    for (int first = begin; first < worker.slots; first += Shape::threads) {
      const StarWords<V> star = worker.star(first + lane_index());
      depth = greatest(depth, star.depth());
      marks |= star[Shape::mark];
    }
    depth = hardware::greatest_in_warp(depth);
    const unsigned warps_least = least_depth_at(next_clock(clock, depth));
    unsigned count = 0;
#pragma unroll 1
    for (int first = begin; first < worker.slots; first += Shape::threads) {
      count += hardware::popcount(
          hardware::ballot(worker.star(first + lane_index()).depth() >= warps_least));
    }
    const DueCount own = DueCount::of(depth, count, hardware::ballot(marks != 0) != 0);
    if (lane_index() == 0) worker.shared.warp_headers[worker.warp] = own.bits;
    __syncthreads();

    const DueCount other{lane_index() < Shape::warps ? worker.shared.warp_headers[lane_index()]
                                                     : 0};
    depth = hardware::greatest_in_warp(other.depth());
    const unsigned least_depth = least_depth_at(next_clock(clock, depth));
    count = other.count_from(least_depth);
    const auto before =
        static_cast<int>(hardware::sum_in_warp(lane_index() < worker.warp ? count : 0));
    return {DueCount::of(depth, hardware::sum_in_warp(count),
                         hardware::ballot((other.bits & DueCount::marks) != 0) != 0),
            least_depth, own.depth() >= least_depth ? before : -1};
  }

  /// Calls `work(star, its rank)` for those of this thread.
  template <class Work>
  KYOHO_DEVICE void for_each(const LoopWorker<V>& worker, const Work& work) const {
    if (first_rank < 0) return;
    int rank = first_rank;
#pragma unroll 1
    for (int first = worker.warp * warp_size; first < worker.slots; first += Shape::threads) {
      const bool is_due = worker.star(first + lane_index()).depth() >= least_depth;
      const unsigned lanes = hardware::ballot(is_due);
      if (is_due)
        work(first + lane_index(), rank + hardware::popcount(lanes & ((1U << lane_index()) - 1)));
      rank += hardware::popcount(lanes);
    }
  }
};

/// One warp posts the worker's header, waits for the others' and writes the round to shared
/// memory. A lane takes a run of workers, whose headers are placed so that the loads coalesce.
template <int run, class V>
KYOHO_DEVICE void agree_on_round(const LoopWorker<V>& worker, DueCount own, Word clock, int round,
                                 unsigned tag) {
  const int first = lane_index() * run;
  const int own_place = worker.index - first;
  const int existing = worker.system.workers - first;
  // A worker may be one round ahead of another, but not two.
  Word* posted = worker.system.headers + (tag % 2 * loop::most_workers + lane_index());
  if (own_place >= 0 && own_place < run)
    hardware::post(posted + own_place * warp_size, tagged(tag, own.bits));

  Word words[run];
#pragma unroll
  for (int k = 0; k < run; ++k)
    words[k] = k < existing && k != own_place ? 0 : tagged(tag, k == own_place ? own.bits : 0);
  for (bool complete = false; !complete;) {
#pragma unroll
    for (int k = 0; k < run; ++k) {
      if (tag_of(words[k]) != tag) words[k] = hardware::poll(posted + k * warp_size);
    }
    bool has_all = true;
#pragma unroll
    for (const Word word : words) has_all &= tag_of(word) == tag;
    complete = hardware::ballot(!has_all) == 0;
  }

  unsigned depth = 0;
  unsigned flags = 0;
#pragma unroll
  for (const Word word : words) {
    depth = greatest(depth, DueCount{data_of(word)}.depth());
    flags |= data_of(word);
  }
  const Word next = next_clock(clock, hardware::greatest_in_warp(depth));
  const unsigned least_depth = least_depth_at(next);
  const int share = worker.system.round_share;
  const auto in_round = [&](int count) { return least(greatest(count - round * share, 0), share); };
  int firsts[run];
  int in_lane = 0;
  int in_block = 0;
  int most = 0;
#pragma unroll
  for (int k = 0; k < run; ++k) {
    const int count = DueCount{data_of(words[k])}.count_from(least_depth);
    firsts[k] = in_lane;
    in_lane += in_round(count);
    in_block += count;
    most = greatest(most, count);
  }
  const AgreedRound agreed{next,
                           static_cast<int>(hardware::sum_in_warp(in_block)),
                           static_cast<int>(hardware::sum_in_warp(in_lane)),
                           in_round(own.count_from(least_depth)),
                           hardware::ballot(most > (round + 1) * share) == 0,
                           hardware::ballot((flags & DueCount::marks) != 0) != 0,
                           hardware::ballot((flags & DueCount::late) != 0) != 0};
  const int before = warp_sum_before(in_lane);
#pragma unroll
  for (int k = 0; k < run; ++k) worker.shared.first_targets[first + k] = before + firsts[k];
  if (lane_index() == 0) worker.shared.round = agreed;
}

}  // namespace kyoho::kernels
