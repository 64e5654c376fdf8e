#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "kyoho/gravity.hpp"
#include "kyoho/system.hpp"

namespace kyoho {

/// What each particle feels from all the others, per unit of its mass.
struct MutualForces {
  std::vector<Vec3> acceleration;
  std::vector<Vec3> jerk;  ///< zero at Order::acceleration
  std::vector<double> potential;
  /// Two rows at one place, with mass and without softening. Their pair is left out of the sums.
  std::optional<std::pair<int, int>> coincident;
};

/// The order at which to sum potentials: `Order::acceleration`, unless a user's kernel file is in
/// force, which may hold only the order of the options.
KYOHO_API Order order_for_potentials(const Options& options = {});

/// Replaces the sources of `gravity` with the particles.
KYOHO_API MutualForces mutual_forces(const Particles& particles, const ForceLaw& law,
                                     Gravity& gravity);

/// The sums over a system that its motion conserves.
struct Totals {
  /// The stars within the tidal radius about the density centre.
  struct Cluster {
    int count = 0;
    double mass = 0;
    double tidal_radius = 0;  ///< infinite if the field does not stretch
    double half_mass_radius = 0;
    double virial_ratio = 0;  ///< about their own velocity, and without the field
    Vec3 velocity{};
  };

  double mass = 0;
  double kinetic = 0;
  double potential = 0;  ///< with that in any external fields
  Vec3 momentum{};
  Vec3 angular_momentum{};  ///< about the origin
  double field_energy = 0;  ///< the external fields' part of `potential`
  Cluster cluster;          ///< empty unless more than ten stars are in external fields

  [[nodiscard]] double energy() const { return kinetic + potential; }
};

/// `potential` is that of `mutual_forces` for the same particles.
KYOHO_API Totals totals_of(const Particles& particles, const std::vector<double>& potential);

/// The centre of mass of the densest part, found by shrinking a sphere. Unlike the centre of mass
/// of all, it stays with a cluster that has thrown out stars. Logs and escapers use this centre;
/// that of Casertano and Hut is `ClusterCore::centre`, in description.hpp.
KYOHO_API Vec3 density_centre(const Particles& particles);

/// For each fraction, the least radius about `density_centre` that holds so much of the mass.
KYOHO_API std::vector<double> lagrangian_radii(const Particles& particles,
                                               const std::vector<double>& fractions);
/// The same about any point.
KYOHO_API std::vector<double> lagrangian_radii_about(const Vec3& centre, const Particles& particles,
                                                     const std::vector<double>& fractions);

}  // namespace kyoho
