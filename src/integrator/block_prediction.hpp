// The first half of a Hermite step, for the targets of a block.
#pragma once

#include "integrator/integrator_state.hpp"
#include "integrator/step_block.hpp"

namespace kyoho {

/// Sets the block's motion at `time`, counted from the start of the cycle.
void predict_targets(const IntegratorState& state, StepBlock& block, double time);

/// A block's rows lie all over memory, so each is fetched this many targets early.
inline constexpr int fetch_ahead = 8;

template <int order>
void fetch(const Source& source) {
  for (int k = 0; k < order; k += 2) __builtin_prefetch(&(source.*source_motion[k]));
  __builtin_prefetch(&source.time);
  __builtin_prefetch(&(source.*source_motion[order - 1])[2]);
}

}  // namespace kyoho
