// The pair loops of the device loop. Each call sums a run of a tile that is short enough for
// floats.
#pragma once

#include "cuda/loop_tile.cuh"

namespace kyoho::kernels {

/// One target, and every `stride`-th source.
template <class V>
KYOHO_DEVICE PartialSums<V> sum_carefully(const LoopTile<V>& tile, const LoopTarget<V>& packed,
                                          int begin, int end, int stride) {
  const Target<V> target = unpacked(packed, tile.worker);
  const int self = tile.place_of(packed);
  const int empty = tile.size();
  PartialSums<V> felt;
  typename V::real nearest_r2 = V::horizon2;
#pragma unroll 1
  for (int first = begin; first < end; first += 2 * stride) {
#pragma unroll
    for (int k = 0; k < 2; ++k) {
      const int j = k == 0 ? first : least(first + stride, empty);
      const PredictedSource<V> source = tile.source(j);
      const Separation<V> separation(source, target);
      add_pair_at(felt.sums, separation, source, separation.r2 + target.eps2, j == self);
      if (j != self) nearest_r2 = least(nearest_r2, separation.r2);
    }
  }
  felt.near = PartialSums<V>::near_at(nearest_r2 + target.eps2);
  if (nearest_r2 < watched_r2(tile.worker.shared.watch, packed)) {
    felt.add_flags(inspect(tile, packed, begin, end, stride));
  }
  return felt;
}

/// Several targets, and sources in batches. The distances of a batch come first, as for quick
/// pairs. The rare ones that need care are then mended, and all go through the same law.
template <class V>
struct WideLane {
  using real = typename V::real;
  static constexpr int count = V::targets_per_lane;
  static constexpr int batch = V::is_double ? 2 : 4;

  struct Pair {
    real motion[V::motion_size];
    real softened;
  };

  const LoopTile<V>& tile;
  int first_column;
  int last_target;
  Target<V> targets[count];
  int careful_keys[count];
  PartialSums<V> totals[count];

  KYOHO_DEVICE WideLane(const LoopTile<V>& sources, int column, int target_count)
      : tile(sources), first_column(column), last_target(target_count - 1) {
    const Watch<V>& watch = tile.worker.shared.watch;
    const bool are_probes = tile.worker.system.command.task != loop::Task::step;
#pragma unroll
    for (int p = 0; p < count; ++p) {
      targets[p] = unpacked(packed(p), tile.worker);
      const real watched = watched_r2(watch, packed(p));
      careful_keys[p] = greatest(careful_key(targets[p]), distance_key(watched + watch.eps2));
      // The host's prediction of a star may differ from its source here by rounding.
      if (are_probes && packed(p).slot() != loop::no_slot) careful_keys[p] = no_key;
    }
  }

  /// Lanes past the last target repeat it.
  KYOHO_DEVICE const LoopTarget<V>& packed(int p) const {
    return tile.worker.shared.targets[least(first_column + p * warp_size, last_target)];
  }

  /// Returns the key of the nearest source, and notes whether one is to be inspected.
  KYOHO_DEVICE int mend(Pair* pairs, int p, int first, unsigned& watched) const {
    // Its inverse root adds nothing.
    const real left_out = V::is_double ? V::horizon2 : hardware::float_from(0x7f800000);
    const Watch<V>& watch = tile.worker.shared.watch;
    const LoopTarget<V>& target = packed(p);
    int key = no_key;
#pragma unroll
    for (int k = 0; k < batch; ++k) {
      Pair& pair = pairs[k];
      if constexpr (V::is_split) {
#pragma unroll
        for (int axis = 0; axis < 3; ++axis) {
          pair.motion[axis] +=
              tile.worker.details()[first + k].low[axis] - target.motion[V::motion_size + axis];
        }
      }
      const real r2 = V::kyoho_dot(pair.motion, pair.motion);
      const real softened = r2 + watch.eps2;
      const bool is_self = first + k == tile.place_of(target);
      pair.softened = is_self || softened == 0 ? left_out : softened;
      key = is_self ? key : least(key, distance_key(softened));
      const bool is_watched = r2 < watched_r2(watch, target, tile.worker.bodies()[first + k]);
      watched |= is_watched && !is_self ? 1U << p : 0;
    }
    return key;
  }

  KYOHO_DEVICE void add_batch(PartialSums<V>* felt, int first, unsigned& watched) const {
    const Body<V>* bodies = tile.worker.bodies() + first;
    Pair pairs[count][batch];
    int keys[count];
    bool needs_care = false;
#pragma unroll
    for (int p = 0; p < count; ++p) {
#pragma unroll
      for (int k = 0; k < batch; ++k) {
        Pair& pair = pairs[p][k];
#pragma unroll
        for (int n = 0; n < 3; ++n) pair.motion[n] = bodies[k].motion[n] - targets[p].motion[n];
        pair.softened = V::kyoho_add_dot(targets[0].eps2, pair.motion, pair.motion);
        keys[p] =
            k == 0 ? distance_key(pair.softened) : least(keys[p], distance_key(pair.softened));
      }
      needs_care |= keys[p] <= careful_keys[p];
    }
    if (__builtin_expect(needs_care, false)) {
#pragma unroll
      for (int p = 0; p < count; ++p) {
        if (keys[p] <= careful_keys[p]) keys[p] = mend(pairs[p], p, first, watched);
      }
    }
#pragma unroll
    for (int k = 0; k < batch; ++k) {
#pragma unroll
      for (int p = 0; p < count; ++p) {
        Pair& pair = pairs[p][k];
#pragma unroll
        for (int n = 3; n < V::motion_size; ++n)
          pair.motion[n] = bodies[k].motion[n] - targets[p].motion[n];
        V::kyoho_add_pair(felt[p].sums, pair.motion, bodies[k].mass, inverse_root(pair.softened));
        if (k == 0) felt[p].near = least(felt[p].near, static_cast<unsigned>(keys[p]));
      }
    }
  }

  KYOHO_DEVICE void add(int begin, int end) {
    PartialSums<V> felt[count];
    unsigned watched = 0;
#pragma unroll 1
    for (int first = begin; first < end; first += batch) add_batch(felt, first, watched);
#pragma unroll
    for (PartialSums<V>& each : felt) each.near &= ~PartialSums<V>::flag_bits;
#pragma unroll 1
    for (; watched != 0; watched &= watched - 1) {
      const int which = hardware::lowest_bit(watched);
      const unsigned near = inspect(tile, packed(which), begin, end, 1);
#pragma unroll
      for (int p = 0; p < count; ++p) {
        if (p == which) felt[p].add_flags(near);
      }
    }
#pragma unroll
    for (int p = 0; p < count; ++p) totals[p].add(felt[p]);
  }
};

}  // namespace kyoho::kernels
