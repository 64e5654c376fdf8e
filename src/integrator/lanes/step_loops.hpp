#pragma once

#include <cstdint>

#include "kyoho/options.hpp"

namespace kyoho {

struct IntegratorState;
struct StepBlock;

/// The loops take this many targets at once, at most, and run over the end of a block to do so.
inline constexpr int most_lanes = 8;

/// The two halves of a Hermite step in one instruction set, for a block's targets from `first`, a
/// multiple of `most_lanes`, up to `last`. Every set gives the same bits.
struct StepLoops {
  void (*predict)(const IntegratorState& state, StepBlock& block, double time, int first, int last);
  /// Returns the first target whose step has collapsed, or else the block's count.
  int (*correct)(IntegratorState& state, StepBlock& block, std::uint64_t tick, double total_pull,
                 int first, int last);
};

const StepLoops& scalar_step_loops(Order order);
const StepLoops& avx2_step_loops(Order order);
const StepLoops& avx512_step_loops(Order order);

/// Those of the CPU back end's instruction set, whichever device sums the forces.
const StepLoops& chosen_step_loops(Order order);

int threads_for_block(int targets);

}  // namespace kyoho
