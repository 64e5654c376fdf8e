#include "integrator/massless_limits.hpp"

#include <algorithm>

#include "integrator/hermite.hpp"

namespace kyoho {
namespace {

/// The share of a particle's orbital energy that rounding may cost in one passage. A cluster is
/// chaotic, and a run with many tracers should not end for one that is a little off.
constexpr double most_rounding = 1e-3;
constexpr double most_rounding_in_cluster = 1e-2;
/// A satellite's energy drifts by about 1e-6 in each revolution at the default settings.
constexpr double most_revolutions = 1e4;
/// The share of a satellite's distance by which its star may jump.
constexpr double most_jump = 1e-3;

/// A step's error is a share of the potential, and stays in the energy after the passage.
struct Passage {
  double depth = 0;  ///< the potential over the orbital energy
  double distance = 0;
  double duration = 0;
};

/// What a target feels of the stars, read as the pull of one point mass. That needs no star's
/// place, which only a GPU may know.
struct Pull {
  Pull(const StepBlock& block, int target) {
    Vec3 a = block.force[0][target];
    Vec3 j = block.force[1][target];
    if (!block.field.empty()) {
      const auto& field = block.field[target].force;
      a -= {field[0], field[1], field[2]};
      j -= {field[3], field[4], field[5]};
    }
    force2 = squared(a);
    if (force2 > 0) rate2 = (squared(j) - 0.75 * dot(a, j) * dot(a, j) / force2) / force2;
  }

  double force2;
  double rate2 = 0;  ///< of the speed over the distance
};

Passage passage_of(const IntegratorState& state, const StepBlock& block, int target) {
  const Pull pull(block, target);
  const double well = -block.potential[target];
  if (!(pull.force2 > 0)) return {};
  const double speed2 = pull.rate2 * well * well / pull.force2;
  const double energy = std::abs(speed2 / 2 - well);
  if (!(well > shallow * energy)) return {};
  // A parabola has no energy of its own to compare with.
  const double distance = well / std::sqrt(pull.force2);
  const double least = std::max(state.scales.few_bodies ? 0 : state.scales.dispersion2,
                                1e-3 * std::pow(well * distance / state.max_step, 2.0 / 3));
  return {well / std::max(energy, least), distance, 1 / std::sqrt(pull.rate2)};
}

/// A target and the stars of its nearest Hermite particle, the nearest of them first.
struct Neighbourhood {
  Neighbourhood(const IntegratorState& state, Groups& groups, const StepBlock& block, int target,
                double time)
      : particle(block.nearest[target]) {
    // Among a few bodies, the nearest is a star of the one group.
    if (state.scales.few_bodies && !state.groups.empty()) particle = state.groups.begin()->first;
    own = state.phase_at(block.rows[target], time) - state.phase_at(particle, time);
    if (groups.at(particle) != nullptr) {
      stars = groups.stars(particle, time).members;
    } else {
      stars.resize(1);
      stars[0].body.row = particle;
      stars[0].body.pull = state.sources[particle].mass;
    }
    std::stable_sort(stars.begin(), stars.end(), [&](const Member& a, const Member& b) {
      return squared_distance(a.phase.position, own.position) <
             squared_distance(b.phase.position, own.position);
    });
  }

  int particle;
  Phase own;  ///< relative to that particle, as the stars are
  std::vector<Member> stars;
};

/// The orbit about the nearest star or about them all, if the others cannot break it.
std::optional<Orbit> lasting_orbit(const Neighbourhood& near, bool about_all) {
  const Member& host = near.stars[0];
  double pull = 0;
  double extent = 0;
  double tide = 0;
  for (const Member& star : near.stars) {
    pull += star.body.pull;
    extent = std::max(extent, length(star.phase.position));
    if (&star != &host) tide += star.body.pull / std::pow(length(star.seen_from(host).position), 3);
  }
  const Orbit orbit = about_all ? Orbit::through(near.own, pull)
                                : Orbit::through(near.own - host.phase, host.body.pull);
  if (!(orbit.binding > 0)) return std::nullopt;
  const bool lasts = about_all ? orbit.pericentre > 6 * extent
                               : tide * std::pow(orbit.apocentre(), 3) < 0.01 * orbit.pull;
  return lasts ? std::optional(orbit) : std::nullopt;
}

/// How far the nearest star may jump as its step is corrected, as its binary is averaged, or as
/// that takes up the drift of a step.
double jump_of_host(const IntegratorState& state, Groups& groups, const Neighbourhood& near,
                    double time) {
  const Source& centre = state.sources[near.particle];
  const double dt = time - centre.time;
  const double force = length(centre.acceleration);
  const double rate = force > 0 ? std::min(length(centre.jerk) * dt / force, 1.0) : 0;
  double jump = force * dt * dt * std::pow(rate, static_cast<int>(state.order) - 2) / 24;
  if (near.stars.size() == 1) return jump;

  const Member& host = near.stars[0];
  const Surroundings& around = groups.surroundings(near.particle, time);
  for (const Member& partner : near.stars) {
    if (&partner == &host) continue;
    const Orbit orbit = Orbit::through(partner.seen_from(host), host.body.pull + partner.body.pull);
    if (!(orbit.binding > 0) || orbit.apocentre() > 3 * state.scales.close_distance(orbit.pull, 0))
      continue;
    Tide tide = around.tide[0];
    for (const auto& [pull, motion] : around.perturbers) tide.add_point_mass(pull, motion[0]);
    for (const Member& other : near.stars) {
      if (&other != &host && &other != &partner)
        tide.add_point_mass(other.body.pull, other.seen_from(host).position);
    }
    const double size = orbit.apocentre();
    const double share =
        std::min(tide.size() * size * size * size / orbit.pull, state.scales.weak_tide());
    const double radians = orbit.frequency() * dt;
    jump = std::max(jump, share * size * std::max(radians, 1.0) * partner.body.pull / orbit.pull);
  }
  return jump;
}

/// In a cluster, a satellite's period may be a billionth of the run.
bool has_circled_too_often(const IntegratorState& state, double frequency, double time) {
  const double elapsed = static_cast<double>(state.massless.cycle) * state.max_step + time;
  // One that would pass the limit within this largest step is not followed all the way there.
  const double span = std::max(elapsed, std::min(30 * elapsed, state.max_step));
  return span * frequency * state.scales.strictness > 2 * M_PI * most_revolutions;
}

bool is_lost_satellite(const IntegratorState& state, Groups& groups, const StepBlock& block,
                       int target, double time) {
  const int nearest = block.nearest[target];
  const double r2 = block.nearest_r2[target];
  if (nearest < 0) {
    const Pull felt(block, target);
    const double pull = std::sqrt(felt.force2) * r2;
    const double binding = 2 * pull / std::sqrt(r2) - felt.rate2 * r2;
    const double close = satellite_share * state.scales.close_distance(pull, 0);
    // Beside a light star the force may be that of others, whose potential then outweighs its own.
    const bool is_its_own = -block.potential[target] * std::sqrt(r2) < 2 * pull;
    return is_its_own && binding * close > 2 * pull &&
           has_circled_too_often(state, std::sqrt(binding) * binding / pull, time);
  }
  const double close = (groups.at(nearest) == nullptr ? satellite_share : 1) *
                       state.scales.close_distance(state.sources[nearest].mass, 0);
  if (r2 > close * close) return false;
  const Neighbourhood near(state, groups, block, target, time);
  for (const bool about_all : {false, true}) {
    const std::optional<Orbit> orbit = lasting_orbit(near, about_all);
    if (!orbit || orbit->apocentre() > close) continue;
    if (has_circled_too_often(state, orbit->frequency(), time)) return true;
    if (!about_all && jump_of_host(state, groups, near, time) > most_jump * orbit->apocentre())
      return true;
  }
  return false;
}

}  // namespace

std::optional<std::string> limit_massless_steps(const IntegratorState& state, Groups& groups,
                                                StepBlock& block, double time) {
  const Precision precision = state.scales.few_bodies ? Precision::double_ : state.precision;
  const int order = static_cast<int>(state.order);
  const double share = order == 4 ? std::sqrt(state.eta) : state.eta;
  const auto rule = Hermite<4>::kyoho_make_step_rule(state.eta, static_cast<int>(precision), 0);
  const bool is_cluster = !state.scales.few_bodies && state.scales.size > 0;
  // Satellites are sought once in 64 of their steps.
  const int least_level_sought = coarsest_level_at(state.massless.tick) + 6;

  const auto too_close = [&](int target, const char* verb) {
    const std::string star =
        block.nearest[target] < 0
            ? "a star"
            : state.label(Neighbourhood(state, groups, block, target, time).stars[0].body.row);
    return state.label(block.rows[target]) + verb + star +
           " too closely to be followed without mass; give it a little, so that it is regularised";
  };

  std::optional<std::string> fault;
  for (int i = 0; i < block.count; ++i) {
    int& level = block.entries[i].level;
    if (is_cluster && !fault && level >= least_level_sought &&
        is_lost_satellite(state, groups, block, i, time)) {
      fault = too_close(i, " orbits ");
    }

    const auto [depth, distance, duration] = passage_of(state, block, i);
    if (depth <= shallow) continue;
    level = std::max(
        level, state.level_within(0.5 * share * duration * std::pow(shallow / depth, 1.0 / order)));
    // The errors of the many steps mostly cancel, but those of the stored position do so least.
    const double rounding =
        rule.force_rounding / 100 +
        std::max(rule.position_rounding / 8, 0x1p-51) * length(block.motion[0][i]) / distance;
    if (fault || depth * rounding < (is_cluster ? most_rounding_in_cluster : most_rounding))
      continue;
    fault = too_close(i, " passes ") + ", or give the star a radius and let them collide";
    if (precision != Precision::double_) *fault += "; double precision follows it closer";
  }
  return fault;
}

}  // namespace kyoho
