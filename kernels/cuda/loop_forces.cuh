// A worker's sums on all the targets of a round, in passes over its sources. In a pass each target
// is a column, and the rows share out the sources.
#pragma once

#include "cuda/loop_pairs.cuh"

namespace kyoho::kernels {

struct Pass {
  bool is_wide;
  int targets;
  int columns;
  int rows;
};

template <class V>
KYOHO_DEVICE Pass plan_pass(int targets, int sources) {
  using Shape = LoopShape<V>;
  constexpr int group = V::targets_per_lane * warp_size;
  // Below this, quick pairs save less than a second pass costs.
  constexpr int least_wide_pairs = V::is_double ? 8000 : 16000;
  const int width = 1 << hardware::highest_bit(2 * least(targets, warp_size) - 1);
  // A row costs more to add up than a pair does to sum.
  const int useful_rows = (sources * width + 63) / 64;
  if (targets <= warp_size) return {false, targets, width, least(Shape::warps, useful_rows)};
  int groups = least((targets + group / 4) / group, Shape::warps);
  if (groups > 0 && (targets > Shape::threads || targets * sources >= least_wide_pairs)) {
#pragma unroll 1
    while (Shape::warps % groups != 0) --groups;
    return {true, least(targets, groups * group), groups * group, Shape::warps / groups};
  }
  const int columns = (targets + warp_size - 1) / warp_size * warp_size;
  return {false, targets, columns, least(Shape::threads / columns, useful_rows)};
}

/// A thread has one target. With fewer columns than lanes, a row is a warp whose lanes share it.
template <class V>
KYOHO_DEVICE void sum_narrow(LoopTile<V>& tile, const Pass& pass) {
  const LoopWorker<V>& worker = tile.worker;
  int row = worker.warp;
  int column = lane_index() & (pass.columns - 1);
  int start = thread_in_block() >> hardware::highest_bit(pass.columns);
  int stride = pass.rows * warp_size >> hardware::highest_bit(pass.columns);
  if (pass.columns > warp_size) {
    start = row = worker.warp / (pass.columns / warp_size);
    column = thread_in_block() - row * pass.columns;
    stride = pass.rows;
  }
  PartialSums<V> felt;
  tile.for_each([&] {
    constexpr int run = 64;
    if (row >= pass.rows || column >= pass.targets) return;
#pragma unroll 1
    for (int begin = start; begin < tile.size(); begin += run * stride) {
      felt.add(sum_carefully(tile, worker.shared.targets[column], begin,
                             least(begin + run * stride, tile.size()), stride));
    }
  });
  if (row >= pass.rows) return;
  felt.add_lanes(pass.columns);
  if (lane_index() < pass.columns) put_in_row(worker, row * pass.columns + column, felt);
}

/// A warp has a group of targets, several in each lane, and a stretch of the sources.
template <class V>
KYOHO_DEVICE void sum_wide(LoopTile<V>& tile, const Pass& pass) {
  constexpr int group = V::targets_per_lane * warp_size;
  constexpr int batch = WideLane<V>::batch;
  const int groups = pass.columns / group;
  const int row = tile.worker.warp / groups;
  WideLane<V> lane(tile, (tile.worker.warp - row * groups) * group + lane_index(), pass.targets);
  tile.for_each([&] {
    const unsigned batches = tile.size() / batch;
    const int end = batches * (row + 1) / pass.rows * batch;
#pragma unroll 1
    for (int begin = batches * row / pass.rows * batch; begin < end; begin += V::tile_sources) {
      lane.add(begin, least(begin + V::tile_sources, end));
    }
  });
#pragma unroll
  for (int p = 0; p < V::targets_per_lane; ++p) {
    put_in_row(tile.worker, row * pass.columns + lane.first_column + p * warp_size, lane.totals[p]);
  }
}

template <class V>
KYOHO_DEVICE void sum_round(LoopTile<V>& tile, int targets, unsigned tag) {
  const LoopWorker<V>& worker = tile.worker;
#pragma unroll 1
  for (int first = 0; first < targets;) {
    if (first > 0) __syncthreads();
    const Pass pass =
        plan_pass<V>(targets - first, least(worker.slots, worker.system.tile_capacity));
    if (tile.first != 0) tile.fill(0);
    receive_targets(worker, first, pass.targets, tag);
    __syncthreads();
    pass.is_wide ? sum_wide(tile, pass) : sum_narrow(tile, pass);
    __syncthreads();
    send_partials(worker, pass.targets, pass.columns, pass.rows, tag);
    first += pass.targets;
  }
}

}  // namespace kyoho::kernels
