// Finding collisions. Each step is kept too short for a gap to close, so a contact is always met at
// the end of a step and never jumped.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "integrator/integrator_state.hpp"
#include "integrator/step_block.hpp"

namespace kyoho {

class Groups;

/// A sphere about a Hermite particle's centre that holds all its stars.
double hull_radius(const IntegratorState& state, const Groups& groups, int row, double time);

/// A wider sphere, which serves for as long as the group has the same stars.
double lasting_radius(const IntegratorState& state, const Group& group);

/// The largest radius of any star, or `lasting_radius` of any group.
double widest_particle(const IntegratorState& state);

/// A time within which two spheres cannot touch, or 0 if they do.
double time_to_close(const Sphere& a, const Sphere& b);

/// The same for two stars. A pair that was let through is
/// not reported again until it has come apart.
double time_to_touch(IntegratorState& state, const Sphere& a, const Sphere& b);

/// Within which distance a Hermite particle may touch another in its next step. `longest` bounds
/// that step. Of two massive particles, it is the faster one that finds the other.
double contact_radius(const IntegratorState& state, const Groups& groups, int row, double speed,
                      double longest, double time);

/// Shortens the next steps in a corrected block as its neighbours require, and appends the
/// contacts.
void keep_clear(IntegratorState& state, Groups& groups, StepBlock& block, double time,
                std::vector<Contact>& contacts);

}  // namespace kyoho
