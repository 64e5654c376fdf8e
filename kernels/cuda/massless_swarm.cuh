// The massless particles that a GPU holds, at order KYOHO_ONLY_ORDER: how they come and go, and
// what both kinds of step share.
#pragma once

#include "cuda/massless_contract.hpp"
#include "cuda/variant.cuh"

namespace kyoho::massless {

using kernels::greatest;
using kernels::least;

constexpr int order = KYOHO_ONLY_ORDER;
constexpr int size = 3 * order;
constexpr int known = KYOHO_MOTION_SIZE(order);
constexpr int words = record_words(order);

#pragma push_macro("KYOHO_FMA")
#undef KYOHO_FMA
#define KYOHO_FMA(a, b, c) ((a) * (b) + (c))
struct Unfused {
  using real = double;
  using wide = double;
#include "common/contact.h"
#include "common/corrector.h"
#include "common/pair_law.h"
#include "common/predictor.h"
#include "common/step_rule.h"
#include "common/vectors.h"
};
#pragma pop_macro("KYOHO_FMA")

KYOHO_DEVICE double squared(const double* v) { return Unfused::kyoho_squared(v); }

KYOHO_DEVICE double& word_of(const Swarm& swarm, int row, int word) {
  return swarm.words[static_cast<long long>(word - record_radius) * swarm.rows + row];
}

KYOHO_DEVICE double record_word(const Swarm& swarm, int row, int word) {
  return word == record_row     ? row
         : word == record_depth ? swarm.depths[row]
                                : word_of(swarm, row, word);
}

KYOHO_DEVICE void load_motion(double* motion, const Swarm& swarm, int row) {
  for (int k = 0; k < size; ++k) motion[k] = word_of(swarm, row, record_motion + k);
}

/// Sets the position and the derivatives that a force needs, a step h after `begin`.
KYOHO_DEVICE void predict(double* motion, const double* begin, double h) {
#pragma unroll
  for (int k = 0; k < known; ++k) {
    double series[order];
    for (int n = 0; n < order; ++n) series[n] = begin[3 * n + k % 3];
    motion[k] = Unfused::kyoho_predict(series, k / 3, order - 1, h);
  }
}

/// Deals a range out to the threads of the grid.
template <class Visit>
KYOHO_DEVICE void for_each_below(long long count, const Visit& visit) {
#pragma unroll 1
  for (long long k = kernels::thread_in_grid(); k < count; k += gridDim.x * threads) visit(k);
}

/// Whether the host would leave the step as it is after these sums of the stars' forces. It errs on
/// the safe side, so its rounding does not matter.
KYOHO_DEVICE bool is_shallow(const double* sums, double shallow, double least_energy) {
  const double force2 = squared(sums + 1);
  const double along = Unfused::kyoho_dot(sums + 1, sums + 4);
  const double rate2 = (squared(sums + 4) - 0.75 * along * along / force2) / force2;
  const double energy = fabs(rate2 * sums[0] * sums[0] / force2 / 2 - sums[0]);
  return 1.01 * sums[0] < shallow * greatest(energy, least_energy);
}

KYOHO_DEVICE void give_back(const Swarm& swarm, int row) {
  double* record = swarm.records + 1LL * words * hardware::atomic_add(&swarm.outcome->left, 1);
#pragma unroll 1
  for (int k = 0; k < words; ++k) record[k] = record_word(swarm, row, k);
  swarm.depths[row] = 0;
}

/// A thread block's part of `Outcome::stepped`. All its threads make one, and add it at the end.
struct StepCounts {
  int* by_depth;

  KYOHO_DEVICE StepCounts() {
    __shared__ int counts[depth_count];
    by_depth = counts;
    if (kernels::thread_in_block() < depth_count) counts[kernels::thread_in_block()] = 0;
    __syncthreads();
  }

  /// `depth` is that of the row's next step, or 0 if this one is left to the host.
  KYOHO_DEVICE void settle(const Swarm& swarm, int row, int depth) const {
    if (depth == 0) return give_back(swarm, row);
    swarm.depths[row] = static_cast<unsigned char>(depth);
    hardware::atomic_add(by_depth + depth, 1);
  }

  KYOHO_DEVICE void add_to(Outcome& outcome) const {
    __syncthreads();
    const int depth = kernels::thread_in_block();
    if (depth < depth_count && by_depth[depth] > 0)
      hardware::atomic_add(outcome.stepped + depth, by_depth[depth]);
  }
};

KYOHO_DEVICE void report_outcome(const Swarm& swarm) {
  for_each_below(sizeof(Outcome) / sizeof(int), [&](long long k) {
    int& number = reinterpret_cast<int*>(swarm.outcome)[k];
    reinterpret_cast<int*>(swarm.report)[k] = number;
    number = 0;
  });
}

KYOHO_DEVICE void recall_rows(const Swarm& swarm, const Recall& recall) {
  for_each_below(swarm.rows, [&](long long index) {
    const int row = static_cast<int>(index);
    if (swarm.depths[row] == 0) return;
    double out[3] = {};
    for (int k = 0; k < 3 && recall.radius2 > 0; ++k)
      out[k] = word_of(swarm, row, record_motion + k) - recall.centre[k];
    if (swarm.depths[row] >= recall.least_depth || squared(out) > recall.radius2)
      give_back(swarm, row);
  });
}

// Neighbouring threads move neighbouring words of the host's memory.

KYOHO_DEVICE void store_rows(const Swarm& swarm, int count) {
  for_each_below(1LL * words * count, [&](long long k) {
    const int word = static_cast<int>(k % words);
    const int row = static_cast<int>(swarm.records[k - word]);
    const double value = swarm.records[k];
    if (word == record_depth) swarm.depths[row] = static_cast<unsigned char>(value);
    if (word >= record_radius) word_of(swarm, row, word) = value;
  });
}

KYOHO_DEVICE void fetch_rows(const Swarm& swarm) {
  for_each_below(1LL * words * swarm.rows, [&](long long k) {
    const int row = static_cast<int>(k / words);
    const int word = static_cast<int>(k % words);
    swarm.records[k] = record_word(swarm, row, word);
    if (word == record_depth) swarm.depths[row] = 0;
  });
}

}  // namespace kyoho::massless
