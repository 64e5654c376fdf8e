#include "integrator/correction.hpp"

#include <algorithm>

#include "integrator/hermite.hpp"

namespace kyoho {

std::optional<int> correct(IntegratorState& state, StepBlock& block, std::uint64_t tick,
                           double total_pull) {
  if (block.count == 0) return std::nullopt;
  int collapsed = block.count;
  block.share_out([&](const StepLoops& loops, int first, int last) {
    const int target = loops.correct(state, block, tick, total_pull, first, last);
    if (target == block.count) return;
#pragma omp critical(kyoho_collapse)
    collapsed = std::min(collapsed, target);
  });
  return collapsed < block.count ? std::optional(collapsed) : std::nullopt;
}

std::vector<Phase> corrected_phases(const IntegratorState& state, const StepBlock& block,
                                    double time) {
  std::vector<Phase> phases(block.count);
  with_order(state.order, [&](auto order) {
    for (int i = 0; i < block.count; ++i) {
      const Source& source = state.sources[block.rows[i]];
      const auto begin = Hermite<order>::motion_of(source);
      typename Hermite<order>::Motion end;
      for (int k = 0; k < order / 2; ++k)
        std::copy_n(block.force[k][i].begin(), 3, &end[6 + 3 * k]);
      Hermite<order>::kyoho_correct(end.data(), begin.data(), time - source.time);
      phases[i] = {{end[0], end[1], end[2]}, {end[3], end[4], end[5]}};
    }
  });
  return phases;
}

}  // namespace kyoho
