#pragma once

#include "call/scale.hpp"
#include "cuda/loop_contract.hpp"
#include "integrator/integrator_state.hpp"

namespace kyoho {

/// What a GPU needs to know of a run to take its steps. `total_pull` is G times the total mass.
loop::Rules rules_of(const IntegratorState& state, double total_pull);
loop::Encounters encounters_of(const IntegratorState& state);

/// The greatest coordinate of a target that floats can serve among sources of this scale. Its
/// speeds are taken to be at least those of a circular orbit there.
double farthest_in_float(const Scale& sources, double total_pull, Order order);

}  // namespace kyoho
