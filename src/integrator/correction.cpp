#include "integrator/correction.hpp"

#include <algorithm>

#include "integrator/block_prediction.hpp"
#include "integrator/hermite.hpp"

namespace kyoho {
namespace {

template <int order>
using Motion = typename Hermite<order>::Motion;

/// A target's position, velocity and force after a step h. The higher derivatives are left unset.
template <int order>
inline Motion<order> corrected(const StepBlock& block, int target, const Motion<order>& begin,
                               double h) {
  Motion<order> end;
  for (int k = 0; k < order / 2; ++k) {
    for (int axis = 0; axis < 3; ++axis) end[6 + 3 * k + axis] = block.force[k][target][axis];
  }
  Hermite<order>::kyoho_correct(end.data(), begin.data(), h);
  return end;
}

template <int order>
std::optional<int> correct_at(IntegratorState& state, StepBlock& block, std::uint64_t tick,
                              double total_pull) {
  using Scheme = Hermite<order>;
  const Precision precision = state.scales.few_bodies ? Precision::double_ : state.precision;
  const auto rule =
      Scheme::kyoho_make_step_rule(state.eta, static_cast<int>(precision), total_pull);
  const auto strict_rule = Scheme::kyoho_make_step_rule(Scheme::kyoho_strict_eta(state.eta),
                                                        static_cast<int>(precision), total_pull);
  const bool finds_hard_pairs = state.rules.regularise && !block.is_massless;
  const double hard_per_pull = state.scales.hard_per_pull();
  const int coarsest = coarsest_level_at(tick);
  const double time = state.time_at(tick);
  const double eps2 = state.law.softening * state.law.softening;
  std::optional<int> collapsed;
  for (int i = 0; i < block.count; ++i) {
    if (i + fetch_ahead < block.count) fetch<order>(state.sources[block.rows[i + fetch_ahead]]);
    Source& source = state.sources[block.rows[i]];
    const double h = time - source.time;
    const Motion<order> begin = Scheme::motion_of(source);
    Motion<order> end = corrected<order>(block, i, begin, h);
    Motion<order> taylor;
    Scheme::kyoho_interpolate(taylor.data(), begin.data(), end.data(), h);
    Scheme::kyoho_complete_derivatives(end.data(), taylor.data(), h);
    Scheme::set_motion(source, end);
    source.time = tick == ticks_per_cycle ? 0 : time;

    double noise = block.noise.empty() ? 0 : block.noise[i];
    if (!block.field.empty()) {
      Scheme::kyoho_discount_field(taylor.data(), block.field[i].force.data());
      noise += block.field[i].noise;
    }
    const double nearest_r2 = block.has_nearest ? block.nearest_r2[i] + eps2 : -1;
    const auto is_hard_with = [&](double pull) {
      return Scheme::kyoho_is_hard_pair(nearest_r2, source.mass + pull, hard_per_pull);
    };
    // The first test spares most stars a look at their neighbour's row.
    const bool is_hard = finds_hard_pairs && is_hard_with(state.scales.heaviest_pull) &&
                         block.nearest[i] >= 0 &&
                         is_hard_with(state.sources[block.nearest[i]].mass);
    const int wanted =
        block.entries[i].level + Scheme::kyoho_halvings(is_hard ? &strict_rule : &rule,
                                                        taylor.data(), end.data(), source.mass,
                                                        block.potential[i], nearest_r2, noise);
    if (wanted > deepest_level && !collapsed) collapsed = i;
    block.entries[i].level = std::clamp(wanted, coarsest, deepest_level);
  }
  return collapsed;
}

}  // namespace

std::optional<int> correct(IntegratorState& state, StepBlock& block, std::uint64_t tick,
                           double total_pull) {
  if (block.count == 0) return std::nullopt;
  return with_order(state.order,
                    [&](auto order) { return correct_at<order>(state, block, tick, total_pull); });
}

std::vector<Phase> corrected_phases(const IntegratorState& state, const StepBlock& block,
                                    double time) {
  std::vector<Phase> phases(block.count);
  with_order(state.order, [&](auto order) {
    for (int i = 0; i < block.count; ++i) {
      const Source& source = state.sources[block.rows[i]];
      const auto end =
          corrected<order>(block, i, Hermite<order>::motion_of(source), time - source.time);
      phases[i] = {{end[0], end[1], end[2]}, {end[3], end[4], end[5]}};
    }
  });
  return phases;
}

}  // namespace kyoho
