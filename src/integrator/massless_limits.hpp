// Massless particles take Hermite steps wherever they are, and the energy guard cannot see their
// errors. So their steps are shortened in a deep passage, and what no step would mend is refused.
#pragma once

#include <optional>
#include <string>

#include "integrator/groups.hpp"
#include "integrator/step_block.hpp"

namespace kyoho {

/// The step criterion alone serves down to this depth: the potential over the orbital energy.
inline constexpr double shallow = 20;
/// A star outside any group may have a companion, but not within this share of the close distance.
inline constexpr double satellite_share = 1.0 / 8;

/// Shortens the next steps of a block of massless particles, whose forces are those at `time`. If
/// one cannot be followed, it returns why.
std::optional<std::string> limit_massless_steps(const IntegratorState& state, Groups& groups,
                                                StepBlock& block, double time);

}  // namespace kyoho
