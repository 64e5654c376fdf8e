#include "integrator/block_forces.hpp"

#include <algorithm>

#include "integrator/block_prediction.hpp"
#include "integrator/hermite.hpp"

namespace kyoho {
namespace {

using Clock = std::chrono::steady_clock;

double* data(AlignedVector<Vec3>& vectors) { return vectors.empty() ? nullptr : vectors[0].data(); }

}  // namespace

void BlockForces::store_all() {
  device_.forget();
  is_gravity_stale_ = true;
  refresh_gravity();
}

void BlockForces::refresh_gravity() {
  if (!is_gravity_stale_) return;
  addresses_.assign(state_.size(), -1);
  const std::vector<bool> is_particle = device_.stars().massive_particles();
  gravity_.clear();
  for (int row = 0, next = 0; row < state_.size(); ++row) {
    if (state_.has_address(row)) addresses_[row] = next++;
    if (is_particle[row]) gravity_.store(addresses_[row], state_.sources[row]);
  }
  is_gravity_stale_ = device_.stars().is_split();
}

bool BlockForces::split() {
  const bool is_split = device_.stars().split();
  is_gravity_stale_ = is_gravity_stale_ || is_split;
  return is_split;
}

bool BlockForces::make_whole() {
  const bool was_split = device_.stars().is_split();
  device_.make_whole();
  return was_split;
}

void BlockForces::take_over_from_device() {
  refresh_gravity();
  if (!state_.share.on_device.empty()) device_.stars().end_share();
}

void BlockForces::store(int row) {
  if (device_.stars().is_split()) return device_.stars().store_held(row);
  take_over_from_device();
  gravity_.store(addresses_[row], state_.sources[row]);
}

void BlockForces::remove(int row) {
  if (device_.stars().is_split()) return device_.stars().remove(row);
  take_over_from_device();
  gravity_.remove(addresses_[row]);
}

void BlockForces::store(const StepBlock& block) {
  const auto began = Clock::now();
  if (device_.stars().is_split()) {
    for (int i = 0; i < block.count; ++i) device_.stars().store_held(block.rows[i]);
  } else if (block.count > 0) {
    take_over_from_device();
    with_order(state_.order, [&](auto order) {
      for (int i = 0; i < block.count; ++i) {
        if (i + fetch_ahead < block.count) {
          const int later = block.rows[i + fetch_ahead];
          fetch<order>(state_.sources[later]);
          __builtin_prefetch(&addresses_[later]);
        }
        gravity_.store(addresses_[block.rows[i]], state_.sources[block.rows[i]]);
      }
    });
  }
  in_gravity_ += Clock::now() - began;
}

void BlockForces::choose_radii(StepBlock& block, double time, Purpose purpose) {
  const bool collides = state_.rules.collisions != Collisions::none;
  if (!collides && (block.is_massless || state_.groups.empty())) return;
  double fastest2 = 0;
  if (block.is_massless) {
    for (const Schedule::Entry& entry : state_.schedule.queue) {
      fastest2 = std::max(fastest2, squared(state_.sources[entry.row].velocity));
    }
  }
  block.radius2.assign(block.count, 0);
  for (int i = 0; i < block.count; ++i) {
    const int row = block.rows[i];
    const Group* group = block.is_massless ? nullptr : groups_.at(row);
    double radius = group != nullptr ? groups_.perturbing_radius(*group, time) : 0;
    if (collides) {
      const Source& source = state_.sources[row];
      const double step = purpose == Purpose::start
                              ? state_.longest_first_step()
                              : std::min(2 * (time - source.time), state_.max_step);
      const double own = length(block.motion[1][i]) + step * length(source.acceleration);
      const double speed = own + (block.is_massless ? std::sqrt(fastest2) : own);
      radius = std::max(radius, contact_radius(state_, groups_, row, speed, step, time));
    }
    block.radius2[i] = radius * radius;
    block.has_lists = block.has_lists || radius > 0;
  }
}

bool BlockForces::sum_on_device(StepBlock& block, double time, Purpose purpose) {
  if (!device_.stars().is_split()) return false;
  const auto began = Clock::now();
  const bool is_done = device_.probes().sum_forces(block, time, purpose);
  in_gravity_ += Clock::now() - began;
  if (is_done) return true;
  // `Gravity` repeats the call in double, or names the fault.
  device_.fetch_sources();
  refresh_gravity();
  if (block.is_massless) return false;
  // The host loop finishes this block, and the device goes on in double.
  device_.make_whole();
  device_.stars().end_share();
  state_.share.needs_double = true;
  is_gravity_stale_ = false;
  return false;
}

void BlockForces::add_tides_on_stars(StepBlock& block, double time, Purpose purpose,
                                     bool knows_all) {
  const auto all = [&] {
    std::vector<int> rows;
    for (const Schedule::Entry& entry : state_.schedule.queue) rows.push_back(entry.row);
    if (knows_all) return rows;
    device_.fetch_sources();
    for (int row = 0; row < state_.size(); ++row) {
      if (state_.share.is_on_device(row)) rows.push_back(row);
    }
    return rows;
  };
  // New particles are not yet in the schedule.
  members_.add_tides(block, time, purpose == Purpose::step ? all : GroupForces::AllRows());
}

void BlockForces::add_tides_on_massless(StepBlock& block, double time, bool knows_all) {
  std::vector<int> all;
  for (auto group = state_.groups.begin(); knows_all && group != state_.groups.end(); ++group) {
    all.push_back(group->first);
  }
  std::vector<bool> is_particle;
  stars_.add_tides(block, time, knows_all ? all : device_.probes().near_groups(),
                   [&]() -> const std::vector<bool>& {
                     if (!is_particle.empty()) return is_particle;
                     if (!knows_all) device_.fetch_sources();
                     return is_particle = device_.stars().massive_particles();
                   });
}

void BlockForces::call_gravity(StepBlock& block, double time) {
  refresh_gravity();
  Targets targets{block.count,
                  block.rows.data(),
                  data(block.motion[0]),
                  data(block.motion[1]),
                  data(block.motion[2]),
                  data(block.motion[3]),
                  state_.law.softening * state_.law.softening};
  if (block.has_lists) targets.radius2 = block.radius2.data();
  Request request;
  request.nearest = block.has_nearest;
  Forces forces{data(block.force[0]), data(block.force[1]), data(block.force[2]),
                data(block.force[3]), block.potential.data()};
  if (block.has_nearest) {
    forces.nearest = block.nearest.data();
    forces.nearest_r2 = block.nearest_r2.data();
  }
  const auto began = Clock::now();
  gravity_.set_time(time);
  gravity_.start(targets, request);
  gravity_.finish(forces);
  if (block.has_lists) block.lists = gravity_.neighbours();
  in_gravity_ += Clock::now() - began;
}

void BlockForces::renew_groups(const StepBlock& block, double time) {
  std::vector<int> targets;
  std::vector<Vec3> centres;
  for (int i = 0; i < block.count; ++i) {
    if (groups_.at(block.rows[i]) == nullptr) continue;
    targets.push_back(i);
    centres.push_back(block.motion[0][i]);
  }
  const std::vector<Tide> tides =
      state_.rules.has_fields() ? fields_.tides(centres, time) : std::vector<Tide>(targets.size());
  for (std::size_t k = 0; k < targets.size(); ++k) {
    const int i = targets[k];
    const std::size_t first = block.lists.offsets[i];
    groups_.at(block.rows[i])->field_tide = tides[k];
    groups_.choose_perturbers(block.rows[i], time, block.lists.ids.data() + first,
                              block.lists.offsets[i + 1] - first);
  }
}

void BlockForces::evaluate(StepBlock& block, double time, Purpose purpose) {
  if (block.count == 0) return;
  const RunRules& rules = state_.rules;
  predict_targets(state_, block, time);
  if (rules.has_fields()) fields_.evaluate(block, time);
  block.noise.clear();
  block.has_lists = false;
  block.has_nearest = purpose == Purpose::start ||
                      (purpose == Purpose::step && state_.follows_nearest(block.is_massless));

  if (state_.scales.few_bodies && !state_.groups.empty()) {
    if (block.is_massless) return stars_.sum_over_stars(block, time);
    // The one group has nothing outside it.
    for (int k = 0; k < static_cast<int>(state_.order) / 2; ++k) block.force[k][0] = {};
    block.potential[0] = 0;
    block.nearest[0] = -1;
    block.nearest_r2[0] = GroupBody::never;
    return;
  }
  if (purpose != Purpose::look) choose_radii(block, time, purpose);
  const bool is_from_device = sum_on_device(block, time, purpose);
  if (!is_from_device) call_gravity(block, time);
  if (!state_.groups.empty()) {
    if (block.has_lists && !block.is_massless) renew_groups(block, time);
    block.is_massless ? add_tides_on_massless(block, time, !is_from_device)
                      : add_tides_on_stars(block, time, purpose, !is_from_device);
  }
  for (int k = 0; k < block.terms; ++k) {
    for (std::size_t i = 0; i < block.field.size(); ++i) {
      for (int axis = 0; axis < 3; ++axis)
        block.force[k][i][axis] += block.field[i].force[3 * k + axis];
    }
  }
}

}  // namespace kyoho
