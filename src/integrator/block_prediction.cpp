#include "integrator/block_prediction.hpp"

namespace kyoho {

void predict_targets(const IntegratorState& state, StepBlock& block, double time) {
  block.share_out([&](const StepLoops& loops, int first, int last) {
    loops.predict(state, block, time, first, last);
  });
}

}  // namespace kyoho
