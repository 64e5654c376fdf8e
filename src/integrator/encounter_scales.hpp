#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "kyoho/options.hpp"
#include "kyoho/particles.hpp"

namespace kyoho {

/// What counts as close and as weak in one system. All of it comes from the particles and the
/// accuracy asked for, so it holds in any units. Masses are pulls: G times the mass.
struct EncounterScales {
  /// So few bodies are integrated together, to near rounding.
  static constexpr int few = 10;

  bool few_bodies = false;
  double size = 0;         ///< the median distance from the centre
  double dispersion2 = 0;  ///< the squared speed that balances the system's gravity
  double spacing = 0;      ///< between neighbours
  double typical_pull = 0;
  double heaviest_pull = 0;
  double widest_radius = 0;
  double field_tide = 0;
  double strictness = 1;  ///< the Hermite steps' error, over that at the default settings

  static EncounterScales of(const std::vector<Source>& massive, Order order, double eta);

  // The arguments of kernels/common/encounter.h.
  [[nodiscard]] double hard_per_pull() const { return size > 0 ? 1 / dispersion2 : 0; }
  [[nodiscard]] double close_per_pull() const { return hard_per_pull() / 4; }
  /// Groups take each other for points, so even the widest stars form none beyond `most_close`.
  [[nodiscard]] double least_close(double radii) const {
    return std::max(1e-4 * size, std::min(4 * radii, most_close()));
  }
  [[nodiscard]] double most_close() const { return 0.1 * spacing; }

  /// Two bodies with this total pull and these radii form a group inside this distance.
  [[nodiscard]] double close_distance(double pull, double radii) const;

  /// No star of a group with this pull reaches farther from its centre, if none is wider than
  /// `star_radius`.
  [[nodiscard]] double group_reach(double pull, double star_radius) const {
    return star_radius + 6 * close_distance(pull, 2 * star_radius);
  }

  /// A star perturbs a group if its distance cubed is below this times its pull. Leaving it out
  /// would change the energy by more than the least, or the group's force by a set share of itself.
  /// Those estimates hold only from afar, so any star within three diameters perturbs it too.
  [[nodiscard]] double perturbing_volume(double pull, double reduced_pull, double diameter) const {
    return diameter * diameter *
           std::max({reduced_pull / least_energy(), 2e5 * diameter / (pull * strictness),
                     27 * diameter / typical_pull});
  }

  /// Whether a star is so far from a group that only the group's quadrupole matters.
  [[nodiscard]] bool is_distant(double distance2, double pull, double reduced_pull,
                                double diameter) const {
    const double octupole =
        std::max(pull, typical_pull) * reduced_pull * diameter * diameter * diameter;
    return distance2 > 36 * diameter * diameter &&
           (few_bodies || octupole < 30 * least_energy() * distance2 * distance2);
  }

  /// Groups take each other for points, which leaves out an energy that goes as the inertias of
  /// both.
  [[nodiscard]] double allowed_inertia(double other_inertia, double distance2) const {
    return 10 * least_energy() * distance2 * distance2 * std::sqrt(distance2) / other_inertia;
  }

  /// G times the energy that an approximation may leave out: a small share of kT.
  [[nodiscard]] double least_energy() const {
    return 1e-5 * strictness * typical_pull * dispersion2 / 3;
  }

  /// A binary is averaged over its orbit if the tide at apocentre is below this share of its own
  /// force. The error goes as the square of that.
  [[nodiscard]] double weak_tide() const {
    return few_bodies ? 1e-7 : 1e-3 * std::sqrt(strictness);
  }
};

}  // namespace kyoho
