// What crosses between the workers of the device loop in a round. Each offers its targets to all,
// and gets back everyone's sums on them. All of it travels in tagged cells, so no fence is paid
// for.
#pragma once

#include "cuda/loop_worker.cuh"

namespace kyoho::kernels {

/// Sums on one target. `near` is the key of the nearest source, with `loop::Flags` in its last
/// bits.
template <class V>
struct PartialSums {
  /// Hardness goes with the nearest source, and these with any.
  static constexpr unsigned common_flags =
      loop::flag_close | loop::flag_contact | loop::flag_later_contact;
  static constexpr unsigned flag_bits = common_flags | loop::flag_hard;

  typename V::real sums[V::sum_count] = {};
  unsigned near = no_key & ~flag_bits;

  KYOHO_FUNCTION unsigned near_at(typename V::real softened_r2) {
    return distance_key(softened_r2) & ~flag_bits;
  }

  KYOHO_FUNCTION unsigned nearer(unsigned a, unsigned b) {
    return least(a, b) | ((a | b) & common_flags);
  }

  /// Takes in the flags from `near` of some of the sources that were summed. Two sums of one
  /// distance may differ by rounding.
  KYOHO_DEVICE void add_flags(unsigned flagged) {
    near |=
        flagged & (flagged <= near + key_tolerance<V> + 2 * flag_bits ? flag_bits : common_flags);
  }

  KYOHO_DEVICE void add(const PartialSums& other) {
#pragma unroll
    for (int k = 0; k < V::sum_count; ++k) sums[k] += other.sums[k];
    near = nearer(near, other.near);
  }

  /// Adds up the lanes that are a multiple of `apart` from this one.
  KYOHO_DEVICE void add_lanes(int apart) {
#pragma unroll 1
    for (int distance = warp_size / 2; distance >= apart; distance /= 2) {
#pragma unroll
      for (auto& sum : sums) sum += hardware::shuffle_xor(sum, distance);
      near = nearer(near, hardware::shuffle_xor(near, distance));
    }
  }
};

/// The first cell of a worker's target; the others follow `round_share` apart.
template <class V>
KYOHO_DEVICE Cell* offered_target(const loop::System& system, int from, int rank, unsigned tag) {
  const int part = static_cast<int>(tag % 2) * system.workers + from;
  return system.targets + (part * LoopTarget<V>::cells * system.round_share + rank);
}

/// All that a target brings beside its motion.
struct TargetLabel {
  double pull;
  double span2;
  double radius;
  unsigned slot;
  unsigned depth;
};

template <class V>
KYOHO_DEVICE void offer_target(const LoopWorker<V>& worker, int rank, unsigned tag,
                               const double* motion, const TargetLabel& label) {
  using real = typename V::real;
  LoopTarget<V> target{};
  narrow<V>(motion, target.motion, target.motion + V::motion_size);
  target.pull = static_cast<real>(label.pull);
  target.size = static_cast<real>(label.span2 > 0 ? label.span2 : -label.radius);
  target.depth_and_slot = label.depth << loop::slot_bits | label.slot;
  Word words[LoopTarget<V>::cells];
  memcpy(words, &target, sizeof words);
  Cell* to = offered_target<V>(worker.system, worker.index, rank, tag);
  const int apart = worker.system.round_share;
#pragma unroll
  for (int k = 0; k < LoopTarget<V>::cells; ++k) {
    hardware::post(to + k * apart, cell_of(tag, words[k]));
  }
}

/// Copies some of the round's targets to shared memory. The last threads begin, since the first
/// are predicting the sources.
template <class V>
KYOHO_DEVICE void receive_targets(const LoopWorker<V>& worker, int first, int count, unsigned tag) {
  constexpr int threads = LoopShape<V>::threads;
  constexpr int cells = LoopTarget<V>::cells;
  const int apart = worker.system.round_share;
#pragma unroll 1
  for (int k = threads - 1 - thread_in_block(); k < count; k += threads) {
    int from = 0;
#pragma unroll 1
    for (int left = worker.system.workers; left > 1; left -= left / 2) {
      if (worker.shared.first_targets[from + left / 2] <= first + k) from += left / 2;
    }
    const int rank = first + k - worker.shared.first_targets[from];
    worker.shared.origins[k] = static_cast<unsigned short>(from * apart + rank);
    const Cell* offered = offered_target<V>(worker.system, from, rank, tag);
    Word words[cells];
    for (bool complete = false; !complete;) {
      Cell got[cells];
#pragma unroll
      for (int c = 0; c < cells; ++c) got[c] = hardware::poll(offered + c * apart);
      complete = true;
#pragma unroll
      for (int c = 0; c < cells; ++c) {
        complete &= carries(got[c], tag);
        words[c] = data_of(got[c]);
      }
    }
    LoopTarget<V> target{};
    memcpy(&target, words, sizeof words);
    worker.shared.targets[k] = target;
  }
}

template <class V>
KYOHO_DEVICE void put_in_row(const LoopWorker<V>& worker, int place, const PartialSums<V>& felt) {
#pragma unroll
  for (int k = 0; k < V::sum_count; ++k) worker.shared.rows.sums[k][place] = felt.sums[k];
  worker.shared.rows.near[place] = felt.near;
}

/// Adds up the rows, and sends each target's total to the worker that offered it.
template <class V>
KYOHO_DEVICE void send_partials(const LoopWorker<V>& worker, int count, int columns, int rows,
                                unsigned tag) {
  constexpr int cells = LoopShape<V>::partial_cells;
  constexpr int per_cell = V::is_double ? 1 : 2;
  const auto& table = worker.shared.rows;
#pragma unroll 1
  for (int k = thread_in_block(); k < count * cells; k += LoopShape<V>::threads) {
    const int target = k / cells;
    const int cell = k % cells;
    // Every thread does all three, so that a warp does not run them one after the other.
    typename V::real sums[per_cell] = {};
    unsigned near = table.near[target];
#pragma unroll 4
    for (int row = 0; row < rows; ++row) {
      const int place = row * columns + target;
#pragma unroll
      for (int n = 0; n < per_cell; ++n) {
        sums[n] += table.sums[least(per_cell * cell + n, V::sum_count - 1)][place];
      }
      near = PartialSums<V>::nearer(near, table.near[place]);
    }
    Word data = hardware::bits_of(sums[0]);
    if constexpr (!V::is_double) data |= Word{hardware::bits_of(sums[1])} << 32;
    if (cell == cells - 1) data = Word{near} << 32 | data_of(data);
    const int partial = worker.shared.origins[target] * worker.system.workers + worker.index;
    hardware::post(worker.system.partials + (partial * cells + cell), cell_of(tag, data));
  }
}

/// One cell of a partial, added up over some workers. It holds one or two sums, or
/// `PartialSums::near`.
template <class V>
struct CellSum {
  double first = 0;
  double second = 0;
  unsigned near = PartialSums<V>().near;

  /// Waits for every `lanes`-th worker's cell, from the `lane`-th on. Their latency is all that
  /// this costs, so several loads are in flight.
  template <int in_flight>
  KYOHO_DEVICE void receive(const Cell* cells, int lane, int lanes, int workers, unsigned tag) {
#pragma unroll 1
    for (int from = lane; from < workers; from += in_flight * lanes) {
      Cell got[in_flight];
      for (bool complete = false; !complete;) {
#pragma unroll
        for (int k = 0; k < in_flight; ++k) {
          got[k] = hardware::poll(cells + least(from + k * lanes, workers - 1) *
                                              LoopShape<V>::partial_cells);
        }
        complete = true;
#pragma unroll
        for (const Cell& each : got) complete &= carries(each, tag);
      }
#pragma unroll
      for (int k = 0; k < in_flight; ++k) {
        if (k == 0 || from + k * lanes < workers) add(got[k]);
      }
    }
  }

  KYOHO_DEVICE void add(const Cell& cell) {
    if constexpr (V::is_double) {
      first += hardware::double_from(data_of(cell));
    } else {
      first += hardware::float_from(data_of(cell.low));
      second += hardware::float_from(data_of(cell.high));
    }
    near = PartialSums<V>::nearer(near, data_of(cell.high));
  }

  KYOHO_DEVICE void add_lanes(int lanes) {
#pragma unroll 1
    for (int distance = lanes / 2; distance >= 1; distance /= 2) {
      first += hardware::shuffle_xor(first, distance);
      if constexpr (!V::is_double) second += hardware::shuffle_xor(second, distance);
      near = PartialSums<V>::nearer(near, hardware::shuffle_xor(near, distance));
    }
  }

  KYOHO_DEVICE void write(double* answer, int cell) const {
    const int field = V::is_double ? cell : 2 * cell;
    if (field < V::sum_count) answer[loop::answer_sums + field] = first;
    if (!V::is_double && field + 1 < V::sum_count) answer[loop::answer_sums + field + 1] = second;
    if (cell != LoopShape<V>::partial_cells - 1) return;
    answer[loop::answer_nearest_r2] =
        V::is_double ? hardware::double_from(Word{near} << 32) : hardware::float_from(near);
    answer[loop::answer_flags] = near & PartialSums<V>::flag_bits;
  }
};

/// Adds up all workers' partials on the `count` targets that this one offered, in double and in a
/// fixed order. `answer_for(rank)` is where they go.
template <class V, class AnswerFor>
KYOHO_DEVICE void receive_partials(const LoopWorker<V>& worker, int count, unsigned tag,
                                   const AnswerFor& answer_for) {
  constexpr int threads = LoopShape<V>::threads;
  constexpr int cells = LoopShape<V>::partial_cells;
  if (count == 0) return;
  const int workers = worker.system.workers;
  // As many lanes share a cell of a target as there are to spare.
  int lane_bits = 0;
#pragma unroll
  for (int bits = 1; bits <= 5; ++bits) {
    if (count <= threads / cells >> bits && 1 << bits < 2 * workers) lane_bits = bits;
  }
  const int lanes = 1 << lane_bits;
  const int lane = lane_index() & (lanes - 1);
  const int first_partial = worker.index * worker.system.round_share;

#pragma unroll 1
  for (int base = worker.warp * warp_size; base < count * cells << lane_bits; base += threads) {
    const unsigned item = (base + lane_index()) >> lane_bits;
    const int rank = static_cast<int>(item / cells);
    const int cell = static_cast<int>(item % cells);
    const Cell* from = worker.system.partials + ((first_partial + rank) * workers * cells + cell);
    const int senders = rank < count ? workers : 0;
    CellSum<V> sum;
    if (workers <= lanes) {
      sum.template receive<1>(from, lane, lanes, senders, tag);
    } else if (workers <= 5 * lanes) {
      sum.template receive<5>(from, lane, lanes, senders, tag);
    } else {
      sum.template receive<11>(from, lane, lanes, senders, tag);
    }
    sum.add_lanes(lanes);
    if (lane == 0 && rank < count) sum.write(answer_for(rank), cell);
  }
}

}  // namespace kyoho::kernels
