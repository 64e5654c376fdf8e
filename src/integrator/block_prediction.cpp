#include "integrator/block_prediction.hpp"

#include "integrator/hermite.hpp"

namespace kyoho {

void predict_targets(const IntegratorState& state, StepBlock& block, double time) {
  with_order(state.order, [&](auto order) {
    for (int i = 0; i < block.count; ++i) {
      if (i + fetch_ahead < block.count) fetch<order>(state.sources[block.rows[i + fetch_ahead]]);
      const Source& source = state.sources[block.rows[i]];
      const auto motion = Hermite<order>::predict(source, time - source.time);
      for (int k = 0; k < order / 2; ++k) block.motion[k][i] = motion[k];
    }
  });
}

}  // namespace kyoho
