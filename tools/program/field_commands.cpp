#include "field_commands.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "input.hpp"
#include "kyoho/analysis.hpp"

namespace kyoho::program {
namespace {

MutualForces measure(const Particles& particles, const FieldSettings& settings, Order order) {
  Gravity gravity(settings.options(order, Precision::double_));
  MutualForces field =
      mutual_forces(particles, settings.law.for_file(particles, settings.file), gravity);
  warn_of_coincidence(field.coincident, particles);
  return field;
}

}  // namespace

Options FieldSettings::options(Order order, Precision otherwise) const {
  Options options = gravity.options(order);
  if (!options.precision) {
    options.precision = overridden_by_environment({}).precision.value_or(otherwise);
  }
  return options;
}

void warn_of_coincidence(const std::optional<std::pair<int, int>>& rows,
                         const Particles& particles) {
  if (!rows || !world().is_root()) return;
  fmt::print(stderr,
             "kyoho: warning: {} and {} are at the same place; without --softening, such pairs "
             "are left out\n",
             particles.label(rows->first), particles.label(rows->second));
}

int print_energy(const FieldSettings& settings) {
  const Particles particles = load_particles(settings.file, settings.reading);
  const MutualForces field = measure(particles, settings, order_for_potentials());
  if (!world().is_root()) return 0;
  const Totals totals = totals_of(particles, field.potential);
  fmt::print("N {}\nmass {}\nkinetic {}\npotential {}\ntotal {}\n", particles.size(), totals.mass,
             totals.kinetic, totals.potential, totals.energy());
  return 0;
}

int print_forces(const FieldSettings& settings) {
  const Particles particles = load_particles(settings.file, settings.reading);
  const MutualForces field = measure(particles, settings, Order::fourth);
  if (!world().is_root()) return 0;
  fmt::print("id,ax,ay,az,jx,jy,jz,potential\n");
  for (int row = 0; row < particles.size(); ++row) {
    fmt::print("{},{},{},{}\n", particles.id()[row], fmt::join(field.acceleration[row], ","),
               fmt::join(field.jerk[row], ","), field.potential[row]);
  }
  return 0;
}

}  // namespace kyoho::program
