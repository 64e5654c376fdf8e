// The first half of a Hermite step, for the targets of a block.
#pragma once

#include <cstddef>

#include "integrator/integrator_state.hpp"
#include "integrator/step_block.hpp"

namespace kyoho {

/// Sets the block's motion at `time`, counted from the start of the cycle.
void predict_targets(const IntegratorState& state, StepBlock& block, double time);

/// A block's rows lie all over memory, so each is fetched this many targets early.
inline constexpr int fetch_ahead = 24;

/// Asks for the lines of a source up to its last derivative. The second-level cache can wait
/// for more lines at once than the first.
template <int order>
__attribute__((always_inline)) inline void fetch(const Source& source) {
  constexpr std::size_t last = offsetof(Source, position) + order * sizeof(Vec3) - sizeof(double);
  const char* bytes = reinterpret_cast<const char*>(&source);
  for (std::size_t k = 0; k < last; k += 64) __builtin_prefetch(bytes + k, 0, 2);
  __builtin_prefetch(bytes + last, 0, 2);
}

}  // namespace kyoho
