#pragma once

#include "cuda/loop_contract.hpp"
#include "integrator/integrator_state.hpp"

namespace kyoho {

/// What a GPU needs to know of a run to take its steps. `total_pull` is G times the total mass.
loop::Rules rules_of(const IntegratorState& state, double total_pull);
loop::Encounters encounters_of(const IntegratorState& state);

}  // namespace kyoho
