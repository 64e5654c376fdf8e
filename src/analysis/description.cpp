#include "kyoho/description.hpp"

#include <numeric>

#include "analysis/bound_pairs.hpp"
#include "analysis/bound_systems.hpp"
#include "kyoho/analysis.hpp"
#include "support/quiet_floats.hpp"
#include "support/text.hpp"
#include "system_checks.hpp"

namespace kyoho {
namespace {

/// The particles with each pair as one body at its centre of mass.
struct JoinedPairs {
  Particles systems;
  std::vector<int> system_of;  ///< for each particle

  /// Positions count from `origin`, so that single precision serves far from the origin too.
  JoinedPairs(const Particles& particles, const std::vector<BoundPair>& pairs, const Vec3& origin)
      : system_of(particles.size(), -1) {
    const auto add = [&](int row) {
      system_of[row] = systems.size();
      systems.add(particles.mass()[row], particles.position()[row] - origin,
                  particles.velocity()[row]);
    };
    for (const BoundPair& pair : pairs) {
      add(pair.primary);
      const int row = pair.secondary;
      system_of[row] = system_of[pair.primary];
      const double share = particles.mass()[row] / (systems.mass().back() += particles.mass()[row]);
      Vec3& position = systems.position().back();
      Vec3& velocity = systems.velocity().back();
      position += share * (particles.position()[row] - origin - position);
      velocity += share * (particles.velocity()[row] - velocity);
    }
    for (int row = 0; row < particles.size(); ++row) {
      if (system_of[row] < 0) add(row);
    }
  }
};

std::optional<std::pair<int, int>> first_coincident(int rows, const NearestStars& nearest) {
  for (int row = 0; row < rows && nearest.count > 0; ++row) {
    if (nearest.of(row, 0).distance2 == 0) return std::pair(row, nearest.of(row, 0).row);
  }
  return std::nullopt;
}

Options options_for_potentials() {
  Options options;
  options.order = order_for_potentials();
  options.precision = overridden_by_environment({}).precision.value_or(Precision::double_single);
  return options;
}

}  // namespace

struct DescriptionSettings::Values {
  double softening = 0;
  std::optional<double> constant;
  int neighbours = 7;
  double min_hardness = 1;
};

struct Binaries::Columns {
  std::vector<int> primary, secondary;
  std::vector<double> semi_major_axis, eccentricity, inclination, ascending_node,
      argument_of_pericentre, mean_anomaly, period, binding_energy, hardness;

  Columns() = default;

  Columns(const Particles& particles, double constant, const std::vector<BoundPair>& pairs,
          double kt, double min_hardness) {
    const std::vector<double>& mass = particles.mass();
    std::vector<std::pair<double, int>> by_energy;
    for (const BoundPair& pair : pairs) {
      const double share = mass[pair.primary] / (mass[pair.primary] + mass[pair.secondary]);
      by_energy.emplace_back(-share * mass[pair.secondary] * pair.specific_binding,
                             static_cast<int>(by_energy.size()));
    }
    std::sort(by_energy.begin(), by_energy.end());
    for (const auto& [energy, index] : by_energy) {
      if (-energy < min_hardness * kt) break;
      const int first = pairs[index].primary;
      const int second = pairs[index].secondary;
      const KeplerElements orbit(particles.position()[second] - particles.position()[first],
                                 particles.velocity()[second] - particles.velocity()[first],
                                 constant * (mass[first] + mass[second]));
      primary.push_back(first);
      secondary.push_back(second);
      semi_major_axis.push_back(orbit.semi_major_axis);
      eccentricity.push_back(orbit.eccentricity);
      inclination.push_back(orbit.inclination);
      ascending_node.push_back(orbit.ascending_node);
      argument_of_pericentre.push_back(orbit.argument_of_pericentre);
      mean_anomaly.push_back(orbit.mean_anomaly);
      period.push_back(orbit.period);
      binding_energy.push_back(-energy);
      hardness.push_back(-energy / kt);
    }
  }
};

struct Description::Results {
  Particles particles;
  int neighbours;
  ClusterCore core;
  Binaries binaries;
  std::vector<int> members;
  std::vector<double> specific_energy;
  double bound_mass = 0;
  Vec3 velocity{};
  double kt = 0;
  double virial_ratio = NAN;
  std::optional<std::pair<int, int>> coincident;

  Results(const Particles& given, const DescriptionSettings::Values& settings, Gravity& gravity)
      : particles(given), neighbours(settings.neighbours), core(given, neighbours) {
    const QuietFloats quiet(QuietFloats::When::always);
    const ForceLaw law{settings.softening,
                       settings.constant.value_or(given.gravitational_constant().value_or(1))};
    check(law);
    if (!(settings.min_hardness >= 0 && std::isfinite(settings.min_hardness))) {
      throw Error(Status::bad_setting, "the least hardness must be finite and 0 or more, not " +
                                           spell(settings.min_hardness));
    }
    const NearestStars& nearest = core.values_->nearest;
    if (law.softening == 0) coincident = first_coincident(particles.size(), nearest);
    const std::vector<BoundPair> pairs = bound_pairs(particles, law, nearest);
    find_members(JoinedPairs(particles, pairs, core.centre()), law, gravity);
    binaries.columns_ = std::make_shared<Binaries::Columns>(particles, law.constant, pairs, kt,
                                                            settings.min_hardness);
  }

  void find_members(const JoinedPairs& joined, const ForceLaw& law, Gravity& gravity) {
    const Particles& systems = joined.systems;
    Vec3 core_velocity{};
    for (int row = 0; row < particles.size(); ++row) {
      core_velocity += core.values_->weight[row] * systems.velocity()[joined.system_of[row]];
    }
    const BoundSystems bound(systems, law, core_velocity, gravity);
    velocity = bound.velocity();
    for (int row = 0; row < particles.size(); ++row) {
      if (bound.is_bound(joined.system_of[row])) members.push_back(row);
      specific_energy.push_back(bound.energy(joined.system_of[row]));
    }
    long double mass = 0;
    double kinetic = 0;
    for (const int system : bound.massive()) {
      mass += systems.mass()[system];
      kinetic += systems.mass()[system] * bound.kinetic(system);
    }
    bound_mass = static_cast<double>(mass);
    kt = 2 * kinetic / (3 * static_cast<double>(bound.massive().size()));
    if (const double binding = -bound.potential_energy(); binding > 0)
      virial_ratio = kinetic / binding;
  }

  /// The particles, with no mass but the members'.
  [[nodiscard]] Particles bound_stars() const {
    Particles bound = particles;
    bound.mass().assign(bound.size(), 0);
    for (const int row : members) bound.mass()[row] = particles.mass()[row];
    return bound;
  }
};

Description::Description(const Particles& particles, const DescriptionSettings& settings,
                         Gravity& gravity)
    : results_(std::make_shared<Results>(particles, *settings.values_, gravity)) {}

Description::Description(const Particles& particles, const DescriptionSettings& settings) {
  Gravity gravity(options_for_potentials());
  results_ = std::make_shared<Results>(particles, *settings.values_, gravity);
}

const ClusterCore& Description::core() const { return results_->core; }
const Binaries& Description::binaries() const { return results_->binaries; }
const std::vector<int>& Description::members() const { return results_->members; }
double Description::bound_mass() const { return results_->bound_mass; }
Vec3 Description::velocity() const { return results_->velocity; }
const std::vector<double>& Description::specific_energy() const {
  return results_->specific_energy;
}
double Description::kt() const { return results_->kt; }
double Description::virial_ratio() const { return results_->virial_ratio; }
std::optional<std::pair<int, int>> Description::coincident() const { return results_->coincident; }

Vec3 Description::bound_centre() const {
  // The centre of all the stars may lie outside a remnant that its tails outweigh.
  const std::vector<double>& all = results_->particles.mass();
  if (2 * bound_mass() >= std::accumulate(all.begin(), all.end(), 0.0)) return core().centre();
  return ClusterCore(results_->bound_stars(), results_->neighbours).centre();
}

std::vector<double> Description::lagrangian_radii(const std::vector<double>& fractions) const {
  return lagrangian_radii_about(core().centre(), results_->particles, fractions);
}

std::vector<double> Description::bound_lagrangian_radii(
    const std::vector<double>& fractions) const {
  return lagrangian_radii_about(bound_centre(), results_->bound_stars(), fractions);
}

Binaries::Binaries() : columns_(std::make_shared<Columns>()) {}
int Binaries::size() const { return static_cast<int>(columns_->primary.size()); }
const std::vector<int>& Binaries::primary() const { return columns_->primary; }
const std::vector<int>& Binaries::secondary() const { return columns_->secondary; }
const std::vector<double>& Binaries::semi_major_axis() const { return columns_->semi_major_axis; }
const std::vector<double>& Binaries::eccentricity() const { return columns_->eccentricity; }
const std::vector<double>& Binaries::inclination() const { return columns_->inclination; }
const std::vector<double>& Binaries::ascending_node() const { return columns_->ascending_node; }
const std::vector<double>& Binaries::argument_of_pericentre() const {
  return columns_->argument_of_pericentre;
}
const std::vector<double>& Binaries::mean_anomaly() const { return columns_->mean_anomaly; }
const std::vector<double>& Binaries::period() const { return columns_->period; }
const std::vector<double>& Binaries::binding_energy() const { return columns_->binding_energy; }
const std::vector<double>& Binaries::hardness() const { return columns_->hardness; }

DescriptionSettings::DescriptionSettings() : values_(std::make_unique<Values>()) {}
DescriptionSettings::~DescriptionSettings() = default;
DescriptionSettings::DescriptionSettings(const DescriptionSettings& other)
    : values_(std::make_unique<Values>(*other.values_)) {}

DescriptionSettings& DescriptionSettings::operator=(const DescriptionSettings& other) {
  if (this != &other) *values_ = *other.values_;
  return *this;
}

DescriptionSettings& DescriptionSettings::set_softening(double length) {
  values_->softening = length;
  return *this;
}

DescriptionSettings& DescriptionSettings::set_gravitational_constant(double constant) {
  values_->constant = constant;
  return *this;
}

DescriptionSettings& DescriptionSettings::set_neighbours(int count) {
  values_->neighbours = count;
  return *this;
}

DescriptionSettings& DescriptionSettings::set_min_hardness(double hardness) {
  values_->min_hardness = hardness;
  return *this;
}

}  // namespace kyoho
