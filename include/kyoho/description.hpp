// A cluster's core, members and binaries, from one snapshot. docs/analysis.md defines them.
// Rows are those of the particles, counted from 0.
#pragma once

#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "kyoho/gravity.hpp"
#include "kyoho/system.hpp"

namespace kyoho {

/// The density centre and the core radius of Casertano and Hut (1985), in O(N log N) time.
/// Massless particles play no part.
class KYOHO_API ClusterCore {
 public:
  /// Each star's density is measured out to its neighbour of this rank, from 2 to 64. With too few
  /// stars for that, the centre is the centre of mass, and the other numbers are NaN.
  explicit ClusterCore(const Particles& particles, int neighbours = 7);

  /// The mean position, weighted by density.
  [[nodiscard]] Vec3 centre() const;
  /// The mean distance from the centre, weighted by density. With the default rank it is AMUSE's.
  [[nodiscard]] double radius() const;
  /// The other usual core radius: the root mean square distance, weighted by the density squared.
  [[nodiscard]] double rms_radius() const;
  /// The mean density, weighted by density.
  [[nodiscard]] double density() const;
  /// For each row; 0 for a massless particle.
  [[nodiscard]] const std::vector<double>& local_density() const;

 private:
  friend class Description;
  struct __attribute__((visibility("hidden"))) Values;
  std::shared_ptr<const Values> values_;
};

/// Bound pairs, with one entry for each in every array, from the most bound to the least. A star is
/// in one pair at most. The elements are Kepler's, and angles are in radians.
class KYOHO_API Binaries {
 public:
  Binaries();

  [[nodiscard]] int size() const;
  /// The row of the heavier star.
  [[nodiscard]] const std::vector<int>& primary() const;
  [[nodiscard]] const std::vector<int>& secondary() const;
  [[nodiscard]] const std::vector<double>& semi_major_axis() const;
  [[nodiscard]] const std::vector<double>& eccentricity() const;
  /// To the plane of x and y.
  [[nodiscard]] const std::vector<double>& inclination() const;
  /// From the x axis.
  [[nodiscard]] const std::vector<double>& ascending_node() const;
  [[nodiscard]] const std::vector<double>& argument_of_pericentre() const;
  [[nodiscard]] const std::vector<double>& mean_anomaly() const;
  [[nodiscard]] const std::vector<double>& period() const;
  /// Positive, and with any softening.
  [[nodiscard]] const std::vector<double>& binding_energy() const;
  /// The binding energy in kT; infinite if kT is 0.
  [[nodiscard]] const std::vector<double>& hardness() const;

 private:
  friend class Description;
  struct __attribute__((visibility("hidden"))) Columns;
  std::shared_ptr<const Columns> columns_;
};

/// The setters chain, and `Description` checks the values.
class KYOHO_API DescriptionSettings {
 public:
  DescriptionSettings();
  ~DescriptionSettings();
  DescriptionSettings(const DescriptionSettings& other);
  DescriptionSettings& operator=(const DescriptionSettings& other);

  /// Plummer's length, not squared. The default is 0.
  DescriptionSettings& set_softening(double length);
  /// G, in the units of the particles. The default is the one that they state, or else 1.
  DescriptionSettings& set_gravitational_constant(double constant);
  /// As for `ClusterCore`. A star's companion is sought among the same neighbours.
  DescriptionSettings& set_neighbours(int count);
  /// Only pairs that are bound by so many kT are listed as binaries. The default is 1.
  DescriptionSettings& set_min_hardness(double hardness);

 private:
  friend class Description;
  struct __attribute__((visibility("hidden"))) Values;
  std::unique_ptr<Values> values_;
};

/// What `kyoho describe` prints. It costs about one sum over all pairs, and ignores any field.
class KYOHO_API Description {
 public:
  /// Replaces the sources of `gravity`, for which Order::acceleration is enough.
  Description(const Particles& particles, const DescriptionSettings& settings, Gravity& gravity);
  /// Opens the default devices, in double-single precision unless KYOHO_PRECISION names another.
  explicit Description(const Particles& particles, const DescriptionSettings& settings = {});

  [[nodiscard]] const ClusterCore& core() const;
  [[nodiscard]] const Binaries& binaries() const;

  /// The rows that are bound to the cluster, in rising order. A pair is judged by its centre of
  /// mass. Massless particles may be members.
  [[nodiscard]] const std::vector<int>& members() const;
  [[nodiscard]] double bound_mass() const;
  /// That of `core`, or the members' own density centre if they have under half of the mass.
  [[nodiscard]] Vec3 bound_centre() const;
  /// That of the members' centre of mass.
  [[nodiscard]] Vec3 velocity() const;
  /// For each row, the energy per unit of mass at that velocity, in the members' potential.
  [[nodiscard]] const std::vector<double>& specific_energy() const;
  /// 2/3 of the mean kinetic energy of the bound stars and pairs, without the orbits within pairs.
  [[nodiscard]] double kt() const;
  /// The same kinetic energy in all, over the size of their potential energy: 1/2 in equilibrium,
  /// and NaN for a lone star or pair.
  [[nodiscard]] double virial_ratio() const;

  /// For each fraction, the least radius about `core().centre()` that holds so much of all the
  /// mass.
  [[nodiscard]] std::vector<double> lagrangian_radii(const std::vector<double>& fractions) const;
  /// The same for the members alone, about `bound_centre`.
  [[nodiscard]] std::vector<double> bound_lagrangian_radii(
      const std::vector<double>& fractions) const;

  /// Two rows at one place, with mass and without softening. Such pairs' energy is left out.
  [[nodiscard]] std::optional<std::pair<int, int>> coincident() const;

 private:
  struct __attribute__((visibility("hidden"))) Results;
  std::shared_ptr<const Results> results_;
};

}  // namespace kyoho
