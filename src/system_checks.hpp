#pragma once

#include <cstdint>
#include <string>

#include "kyoho/system.hpp"

namespace kyoho {

void check(const ForceLaw& law);
void check_row(const Particles& particles, int row);

/// As `Particles::label`.
std::string particle_label(std::int64_t id, int row);

}  // namespace kyoho
