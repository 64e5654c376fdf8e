#include "integrator/loop_rules.hpp"

#include <algorithm>
#include <cmath>

#include "integrator/contacts.hpp"

namespace kyoho {

loop::Rules rules_of(const IntegratorState& state, double total_pull) {
  loop::Rules rules{};
  rules.tick_length = state.tick_length();
  rules.eps2 = state.law.softening * state.law.softening;
  rules.eta = state.eta;
  rules.total_pull = total_pull;
  rules.precision = static_cast<int>(state.precision);
  rules.follows_nearest = state.follows_nearest(false) ? 1 : 0;
  rules.encounters = encounters_of(state);
  for (const FieldSpec& field : state.rules.fields) {
    const auto [first, second, third] = field.with_constant(state.law.constant);
    rules.fields[rules.field_count++] = {field.kind, {first, second, third}};
  }
  return rules;
}

loop::Encounters encounters_of(const IntegratorState& state) {
  const EncounterScales& scales = state.scales;
  const bool collides = state.rules.collisions != Collisions::none;
  // It is not 0 even if only massless particles have radii.
  const double widest_radius = collides ? std::max(widest_particle(state), 0x1p-100) : 0;
  return {scales.hard_per_pull(),
          scales.close_per_pull(),
          scales.least_close(state.rules.regularise && collides ? 2 * scales.widest_radius : 0),
          scales.most_close(),
          scales.typical_pull,
          scales.heaviest_pull,
          widest_radius,
          std::cbrt(scales.heaviest_pull * scales.heaviest_pull)};
}

double farthest_in_float(const Scale& sources, double total_pull, Order order) {
  for (int exponent = Scale::limit - 1; exponent >= -Scale::limit; --exponent) {
    const double farthest = std::ldexp(1, exponent);
    Scale scale = sources;
    scale.include({magnitude(farthest), magnitude(std::sqrt(total_pull / farthest))});
    if (fits_float(scale, scale, order)) return farthest;
  }
  return 0;
}

}  // namespace kyoho
