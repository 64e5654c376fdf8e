#include "integrator/massless_cluster.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "integrator/loop_rules.hpp"
#include "integrator/massless_limits.hpp"
#include "integrator/point_forces.hpp"

namespace kyoho {

bool MasslessInCluster::is_served() const {
  // The host would spend longer on predicting more stars than on most blocks.
  constexpr int most_from_host = 32768;
  const int particles = state_.massless.size() + lent_.count_from(0);
  return particles > 0 && LoopChoice::has_built_in_physics(state_) &&
         (stars_.is_split() || state_.schedule.size() <= most_from_host) &&
         stars_.choice().pays_for_massless(
             particles, stars_.is_split() ? GroupBody::never : static_cast<double>(state_.steps));
}

int MasslessInCluster::least_block() const {
  // The launch looks at every row. A small system gets here only if the setting asks for it.
  const int launch = std::clamp(state_.size() / 16, 1, 128) + state_.size() / 8192;
  // At most a warp works on a particle, so among many stars a few would leave the GPU idle.
  return launch + (stars_.is_split() ? std::min(stars_.slot_count() / 32, 2048)
                                     : state_.schedule.size() / 4);
}

Precision MasslessInCluster::describe_sources(massless::ClusterStep& step, MasslessDevice& device,
                                              double time) {
  // Among so few, the corrector is most of the work in any arithmetic.
  constexpr int most_in_double = 32;
  const bool is_split = stars_.is_split();
  const int order = static_cast<int>(state_.order);
  double* point = device.points(state_.schedule.size());
  Scale scale;
  for (const Schedule::Entry& entry : state_.schedule.queue) {
    // The device loop has every star, but not the size of a group that the host holds.
    if (is_split && groups_.at(entry.row) == nullptr) continue;
    const Source& star = state_.sources[entry.row];
    const PointMotion motion =
        with_order(state_.order, [&](auto known) { return predicted<known>(star, time); });
    point[massless::point_pull] = is_split ? 0 : star.mass;
    point[massless::point_span2] = stars_.span2_of(entry.row, time);
    point[massless::point_radius] = hull_radius(state_, groups_, entry.row, time);
    std::memcpy(point + massless::point_motion, motion.data(), order / 2 * sizeof(Vec3));
    point += massless::point_words(order);
    ++step.point_count;
    scale.include(Scale::of_source(motion[0].data(), motion[1].data(), star.mass, step.rules.eps2));
  }
  if (is_split) {
    step.stars = stars_.device().system().stars;
    step.slots_per_worker = stars_.device().system().slots_per_worker;
    step.star_count = stars_.slot_count();
  }

  const bool is_double = state_.precision == Precision::double_ || state_.share.needs_double ||
                         step.star_count + step.point_count <= most_in_double ||
                         (!is_split && !fits_float(scale, scale, state_.order));
  step.farthest = is_double  ? GroupBody::never
                  : is_split ? stars_.farthest_target()
                             : farthest_in_float(scale, step.rules.total_pull, state_.order);
  return is_double ? Precision::double_ : Precision::double_single;
}

int MasslessInCluster::step_on_gpu(std::uint64_t tick, double total_pull) {
  const EncounterScales& scales = state_.scales;
  if (stars_.is_split()) stars_.send_stores();
  lent_.lend(state_.massless.block_size_at(tick), [](const Schedule::Entry&) { return true; });
  massless::ClusterStep step{};
  step.rules = rules_of(state_, total_pull);
  // The one star that mergers have left of a few bodies.
  if (scales.few_bodies) step.rules.precision = static_cast<int>(Precision::double_);
  step.clock = stars_.clock_at(tick);
  step.coarsest_level = coarsest_level_at(tick);
  step.due_count = lent_.count_from(step.coarsest_level);
  step.shallow = state_.rules.regularise ? shallow : 0;
  step.least_energy = scales.few_bodies ? 0 : scales.dispersion2;
  step.satellite_share = satellite_share;
  if (step.due_count == 0) return 0;
  const auto launch = [&](MasslessDevice& device, int stored) {
    const Precision arithmetic = describe_sources(step, device, state_.time_at(tick));
    return device.step(stored, step, arithmetic);
  };
  return lent_.step(step.coarsest_level, launch).count;
}

int MasslessInCluster::step(std::uint64_t tick, double total_pull) {
  if (!is_served() || !lent_.open()) {
    lent_.close();
    return 0;
  }
  int level = coarsest_level_at(tick);
  int steps = 0;
  if (state_.massless.block_size_at(tick) + lent_.count_from(level) >= least_block()) {
    steps = step_on_gpu(tick, total_pull);
  } else if (lent_.count_from(level) > 0) {
    // The longer steps that will not fill a block either come back in the same launch.
    while (level > 0 && lent_.count_from(level - 1) < least_block()) --level;
    lent_.recall_from(level);
  }
  // A target's place in a force call decides how its sums round.
  const auto head = state_.massless.queue.begin();
  std::sort(head, head + state_.massless.block_size_at(tick), LentParticles::goes_before);
  return steps;
}

}  // namespace kyoho
