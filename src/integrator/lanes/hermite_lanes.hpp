// The predictor and the corrector, with a target in each lane.
#pragma once

#include <algorithm>
#include <cstddef>

#include "integrator/block_prediction.hpp"
#include "integrator/lanes/step_loops.hpp"
#include "integrator/lanes/wide.hpp"
#include "kyoho/kernel_contract.h"

HWY_BEFORE_NAMESPACE();
namespace kyoho::lanes::HWY_NAMESPACE {

static_assert(most_lanes % width == 0);

/// Where a source's numbers lie, counted from its mass.
constexpr int place_of(std::size_t offset) {
  return static_cast<int>((offset - offsetof(Source, mass)) / sizeof(double));
}
inline constexpr int time_place = place_of(offsetof(Source, time));
inline constexpr int motion_place = place_of(offsetof(Source, position));
static_assert(time_place == 1 && place_of(offsetof(Source, lock)) == motion_place + 21);

/// So few sources stay in the second-level cache, and fetching them only takes time.
inline constexpr int most_cached_rows = 2048;

template <int order>
struct HermiteLanes {
  using wide = Wide;
#define KYOHO_ORDER order
#define KYOHO_FUNCTION static HWY_INLINE
#define KYOHO_WIDE(c) (c)
#define KYOHO_FMA(a, b, c) ((a) * (b) + (c))
#define KYOHO_BOOL Truth
#define KYOHO_AND(a, b) ((a) & (b))
#define KYOHO_INT Wide
#define KYOHO_SELECT KYOHO_SELECT_LANES
#define KYOHO_ALL(condition) (bits_of(condition) == all_lanes)
#include "common/corrector.h"
#include "common/encounter.h"
#include "common/predictor.h"
#include "common/step_rule.h"

  using Motion = std::array<Wide, 3 * order>;

  /// Fetches the sources that will soon follow those of the targets from `i` on.
  static HWY_INLINE void fetch_next(const Source* sources, const std::int32_t* rows, int i,
                                    int first, int last) {
    const int end = std::min(i + width + fetch_ahead, last);
    for (int k = i == first ? i + width : i + fetch_ahead; k < end; ++k)
      fetch<order>(sources[rows[k]]);
  }

  /// The sources of the targets from `i` on. Lanes from `last` on get `spare`.
  template <class Record>
  static HWY_INLINE auto records_of(Record* sources, const std::int32_t* rows, int i, int last,
                                    Record& spare) {
    std::array<decltype(&spare.mass), width> records;
    if (i + width <= last) {
      for (int lane = 0; lane < width; ++lane) records[lane] = &sources[rows[i + lane]].mass;
    } else {
      for (int lane = 0; lane < width; ++lane) {
        records[lane] = &(i + lane < last ? sources[rows[i + lane]] : spare).mass;
      }
    }
    return records;
  }

  static HWY_INLINE void load_motion(const double* const* records, Motion& motion) {
#pragma GCC unroll 12
    for (int k = 0; k < 3 * order; k += 2) load_pair(records, motion_place + k, &motion[k]);
  }

  static void predict(const IntegratorState& state, StepBlock& block, double time, int first,
                      int last) {
    static constexpr Source spare{};
    const Source* sources = state.sources.data();
    const std::int32_t* rows = block.rows.data();
    const bool is_large = state.size() > most_cached_rows;
    for (int i = first; i < last; i += width) {
      if (is_large) fetch_next(sources, rows, i, first, last);
      const auto records = records_of(sources, rows, i, last, spare);
      std::array<Wide, 2> mass_and_time;
      load_pair(records.data(), 0, mass_and_time.data());
      const Wide dt = time - mass_and_time[1];
      Motion motion;
      load_motion(records.data(), motion);
#pragma GCC unroll 4
      for (int k = 0; k < order / 2; ++k) {
        std::array<Wide, 3> predicted;
#pragma GCC unroll 3
        for (int axis = 0; axis < 3; ++axis) {
          std::array<Wide, order> series;
          for (int n = 0; n < order; ++n) series[n] = motion[3 * n + axis];
          predicted[axis] = kyoho_predict(series.data(), k, order - 1, dt);
        }
        store_vectors(predicted.data(), block.motion[k][i].data());
      }
    }
  }

  /// The error in the accelerations beside rounding. It also takes the fields' part out of
  /// `taylor`.
  static HWY_INLINE Wide noise_of(const StepBlock& block, int i, int last, Motion& taylor) {
    std::array<double, width> noise{};
    for (int lane = 0; lane < width && !block.noise.empty(); ++lane) {
      noise[lane] = block.noise[std::min(i + lane, last - 1)];
    }
    if (block.field.empty()) return load(noise.data());
    std::array<const double*, width> forces;
    for (int lane = 0; lane < width; ++lane) {
      const StepBlock::FieldForce& field = block.field[std::min(i + lane, last - 1)];
      forces[lane] = field.force.data();
      noise[lane] += field.noise;
    }
    std::array<Wide, 4> force;
    for (int k = 0; k < 4; k += 2) load_pair(forces.data(), k, &force[k]);
    kyoho_discount_field(taylor.data(), force.data());
    return load(noise.data());
  }

  /// The pulls of the nearest neighbours in some lanes, and NaN in the others. A partner that is
  /// known to be hard counts as infinite.
  static HWY_INLINE Wide nearest_pulls(const Source* sources, const std::int32_t* nearest,
                                       unsigned lanes) {
    std::array<double, width> pulls;
    for (int lane = 0; lane < width; ++lane) {
      const bool is_wanted = (lanes >> lane & 1) != 0 && nearest[lane] >= 0;
      pulls[lane] = is_wanted ? sources[nearest[lane]].mass : NAN;
      if (nearest[lane] == StepBlock::unnamed_hard_partner) pulls[lane] = INFINITY;
    }
    return load(pulls.data());
  }

  static int correct(IntegratorState& state, StepBlock& block, std::uint64_t tick,
                     double total_pull, int first, int last) {
    const auto precision =
        static_cast<int>(state.scales.few_bodies ? Precision::double_ : state.precision);
    const auto usual_rule = kyoho_make_step_rule(state.eta, precision, total_pull);
    const bool finds_hard_pairs = state.rules.regularise && !block.is_massless;
    const double hard_per_pull = state.scales.hard_per_pull();
    const double coarsest = coarsest_level_at(tick);
    const double time = state.time_at(tick);
    const double new_time = tick == ticks_per_cycle ? 0 : time;
    const double eps2 = state.law.softening * state.law.softening;
    const bool has_noise = !block.noise.empty() || !block.field.empty();
    Source* sources = state.sources.data();
    const std::int32_t* rows = block.rows.data();
    const bool is_large = state.size() > most_cached_rows;
    Source spare;
    int collapsed = block.count;
    for (int i = first; i < last; i += width) {
      const unsigned active = all_lanes >> std::max(i + width - last, 0);
      if (is_large) fetch_next(sources, rows, i, first, last);
      const auto records = records_of(sources, rows, i, last, spare);
      std::array<Wide, 2> mass_and_time;
      load_pair(records.data(), 0, mass_and_time.data());
      const Wide pull = mass_and_time[0];
      const Wide h = time - mass_and_time[1];
      Motion begin;
      Motion end;
      Motion taylor;
      load_motion(records.data(), begin);
#pragma GCC unroll 4
      for (int k = 0; k < order / 2; ++k) load_vectors(block.force[k][i].data(), &end[6 + 3 * k]);
      kyoho_correct(end.data(), begin.data(), h);
      kyoho_interpolate(taylor.data(), begin.data(), end.data(), h);
      kyoho_complete_derivatives(end.data(), taylor.data(), h);
#pragma GCC unroll 12
      for (int k = 0; k < 3 * order; k += 2) store_pair(&end[k], records.data(), motion_place + k);
      for (double* record : records) record[time_place] = new_time;

      const Wide noise = has_noise ? noise_of(block, i, last, taylor) : 0;
      const Wide nearest_r2 = block.has_nearest ? load(&block.nearest_r2[i]) + eps2 : -1;
      auto rule = usual_rule;
      // The first test spares most stars a look at their neighbour's row.
      const unsigned maybe_hard =
          finds_hard_pairs
              ? active & bits_of(kyoho_is_hard_pair(nearest_r2, pull + state.scales.heaviest_pull,
                                                    hard_per_pull))
              : 0;
      if (maybe_hard != 0) {
        const Wide pair_pull = pull + nearest_pulls(sources, &block.nearest[i], maybe_hard);
        const Wide eta = KYOHO_SELECT(kyoho_is_hard_pair(nearest_r2, pair_pull, hard_per_pull),
                                      kyoho_strict_eta(state.eta), state.eta);
        rule = kyoho_make_step_rule(eta, precision, total_pull);
      }
      const Wide wanted = load_levels(&block.entries[i]) +
                          kyoho_halvings(&rule, taylor.data(), end.data(), pull,
                                         load(&block.potential[i]), nearest_r2, noise);
      const Truth is_too_deep = wanted > deepest_level;
      if (const unsigned lanes = active & bits_of(is_too_deep); lanes != 0) {
        collapsed = std::min(collapsed, i + __builtin_ctz(lanes));
      }
      store_levels(KYOHO_SELECT(is_too_deep, deepest_level,
                                KYOHO_SELECT(wanted < coarsest, coarsest, wanted)),
                   &block.entries[i]);
    }
    return collapsed;
  }

  static constexpr StepLoops loops{predict, correct};
};

inline const StepLoops& step_loops(Order order) {
  if (order == Order::fourth) return HermiteLanes<4>::loops;
  return order == Order::sixth ? HermiteLanes<6>::loops : HermiteLanes<8>::loops;
}

}  // namespace kyoho::lanes::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
