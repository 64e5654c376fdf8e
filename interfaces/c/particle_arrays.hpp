// kyoho_particles as `Particles`, and back. These are inline because libkyoho_io uses them too.
#pragma once

#include <cstring>
#include <utility>

#include "kyoho/system.hpp"
#include "translate.hpp"

namespace kyoho::c {

inline Particles copy_of(const kyoho_particles* given) {
  const kyoho_particles& arrays = sized(given, "particles");
  Particles particles(arrays.count);
  particles.set_time(arrays.time);
  particles.set_snapshot(arrays.snapshot);
  if (arrays.gravitational_constant != 0) {
    particles.set_gravitational_constant(arrays.gravitational_constant);
  }
  if (arrays.count == 0) return particles;
  const auto copy = [](auto& column, const void* from) {
    if (from != nullptr) std::memcpy(column.data(), from, column.size() * sizeof column[0]);
  };
  copy(particles.id(), arrays.id);
  copy(particles.mass(), &needed(arrays.mass, "particles->mass"));
  copy(particles.position(), &needed(arrays.position, "particles->position"));
  copy(particles.velocity(), arrays.velocity);
  if (arrays.radius != nullptr)
    particles.radius().assign(arrays.radius, arrays.radius + arrays.count);
  return particles;
}

inline void fill(kyoho_particles& arrays, Particles particles) {
  auto* owner = new Particles(std::move(particles));
  kyoho_free_particles(&arrays);
  arrays = {sizeof arrays,
            owner->size(),
            owner->time(),
            owner->snapshot(),
            owner->id().data(),
            owner->mass().data(),
            reinterpret_cast<double*>(owner->position().data()),
            reinterpret_cast<double*>(owner->velocity().data()),
            owner->radius().empty() ? nullptr : owner->radius().data(),
            owner->gravitational_constant().value_or(0),
            owner};
}

}  // namespace kyoho::c
