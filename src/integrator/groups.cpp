#include "integrator/groups.hpp"

#include <algorithm>

#include "integrator/hermite.hpp"
#include "integrator/hierarchy.hpp"
#include "support/text.hpp"

namespace kyoho {
namespace {

/// The orbit of a group that is two bodies, in a pair or not.
std::optional<Orbit> two_body_orbit(const Group& group, double time) {
  if (group.members.size() == 2) {
    return Orbit::through(group.phase(1, time) - group.phase(0, time), group.pull);
  }
  if (group.members.size() > 2 || group.members[0].body.is_star()) return std::nullopt;
  return group.members[0].body.orbit;
}

}  // namespace

void Groups::index() {
  by_row_.assign(state_.rules.regularise ? state_.size() : 0, nullptr);
  perturbed_.assign(by_row_.size(), {});
  starts_ = {};
  for (auto& [row, group] : state_.groups) {
    by_row_[row] = &group;
    for (const int perturber : group.perturbers) perturbed_[perturber].push_back(row);
    starts_.emplace(group.end, row);
  }
}

void Groups::add(int row, Group group) { by_row_[row] = &(state_.groups[row] = std::move(group)); }

void Groups::set_perturbers(int row, std::vector<std::int32_t> perturbers) {
  std::vector<std::int32_t>& old = by_row_[row]->perturbers;
  by_row_[row]->has_far_tide = false;
  by_row_[row]->near.clear();
  if (perturbers == old) return;
  std::vector<std::int32_t> changed;
  std::set_symmetric_difference(old.begin(), old.end(), perturbers.begin(), perturbers.end(),
                                std::back_inserter(changed));
  for (const int perturber : changed) {
    std::vector<std::int32_t>& groups = perturbed_[perturber];
    const auto place = std::lower_bound(groups.begin(), groups.end(), row);
    if (place != groups.end() && *place == row) {
      groups.erase(place);
    } else {
      groups.insert(place, row);
    }
  }
  old = std::move(perturbers);
}

void Groups::replace(const std::vector<int>& old_rows, const std::vector<int>& new_rows) {
  if (by_row_.empty()) return;
  for (const int row : old_rows) {
    if (by_row_[row] == nullptr) continue;
    set_perturbers(row, {});
    state_.groups.erase(row);
    by_row_[row] = nullptr;
  }
  std::vector<int> watchers;
  for (const int row : old_rows) {
    watchers.insert(watchers.end(), perturbed_[row].begin(), perturbed_[row].end());
  }
  for (const int watcher : watchers) {
    std::vector<std::int32_t> list = new_rows;
    for (const int row : by_row_[watcher]->perturbers) {
      if (std::count(old_rows.begin(), old_rows.end(), row) == 0) list.push_back(row);
    }
    std::sort(list.begin(), list.end());
    list.erase(std::unique(list.begin(), list.end()), list.end());
    set_perturbers(watcher, std::move(list));
  }
}

void Groups::resume(int row, double limit) {
  by_row_[row]->limit = limit;
  by_row_[row]->has_far_tide = false;
  by_row_[row]->near.clear();
  starts_.emplace(by_row_[row]->end, row);
}

double Groups::next_start() {
  for (; !starts_.empty(); starts_.pop()) {
    const auto [time, row] = starts_.top();
    const Group* group = by_row_[row];
    if (group != nullptr && group->end == time && time < group->limit) return time;
  }
  return GroupBody::never;
}

const Surroundings& Groups::surroundings(int row, double time) {
  const Group& group = *by_row_[row];
  around_.derivatives = static_cast<int>(state_.order);
  around_.tide = {group.field_tide};
  around_.far = group.has_far_tide ? group.far : FarStars{};
  if (group.has_far_tide) {
    const double t = time - group.limit;
    const auto& [constant, linear, square] = group.far_tide;
    around_.tide[0].add(1, constant);
    around_.tide[0].add(t, linear);
    around_.tide[0].add(t * t, square);
    around_.tide[1] = linear;
    around_.tide[1].add(2 * t, square);
    around_.tide[2] = square;
  }
  const std::vector<std::int32_t>& rows = group.has_far_tide ? group.near : group.perturbers;
  around_.perturbers.resize(rows.size());
  if (rows.empty()) return around_;
  const std::array<Vec3, 8> centre = state_.motion_at(row, time);
  for (std::size_t p = 0; p < rows.size(); ++p) {
    Surroundings::Perturber& perturber = around_.perturbers[p];
    perturber.pull = state_.sources[rows[p]].mass;
    perturber.motion = state_.motion_at(rows[p], time);
    for (int k = 0; k < around_.derivatives; ++k) perturber.motion[k] -= centre[k];
  }
  return around_;
}

/// The tide is a parabola through its values now, halfway to the limit and at the limit.
void Groups::sum_far_tide(int row, double time) {
  Group& group = *by_row_[row];
  const Size size = size_of(group, time);
  const double half = (group.limit - time) / 2;
  const auto path = [&](int particle) {
    const Source& star = state_.sources[particle];
    std::array<Vec3, 3> places;
    for (int k = 0; k < 3; ++k) {
      const double dt = time + k * half - star.time;
      places[k] = star.position +
                  dt * (star.velocity + (dt / 2) * (star.acceleration + (dt / 3) * star.jerk));
    }
    return places;
  };
  const std::array<Vec3, 3> centre = path(row);
  std::array<Tide, 3> values;
  group.far = {};
  for (const int perturber : group.perturbers) {
    const std::array<Vec3, 3> star = path(perturber);
    const double pull = state_.sources[perturber].mass;
    if (state_.scales.is_distant(squared_distance(star[1], centre[1]), pull, size.reduced_pull,
                                 size.diameter)) {
      for (int k = 0; k < 3; ++k) values[k].add_point_mass(pull, star[k] - centre[k]);
      const double d = length(star[0] - centre[0]);
      const double speed =
          length(state_.sources[perturber].velocity - state_.sources[row].velocity);
      group.far = {group.far.strength + pull / (d * d * d), std::max(group.far.fastest, speed / d)};
    } else {
      group.near.push_back(perturber);
    }
  }
  group.far_tide = {values[2]};
  constexpr std::array<std::array<double, 2>, 3> weights = {{{0.5, 0.5}, {-2, -1}, {1.5, 0.5}}};
  for (int k = 0; k < 3; ++k) {
    group.far_tide[1].add(weights[k][0] / half, values[k]);
    group.far_tide[2].add(weights[k][1] / (half * half), values[k]);
  }
  group.has_far_tide = true;
}

double Groups::time_to_contact(int row, std::optional<Contact>& contact) {
  const Group& group = *by_row_[row];
  const std::size_t terms = group.series.size() / group.members.size();
  const auto sphere = [&](std::size_t k) {
    const Member& member = group.members[k];
    return Sphere{member.body.row, member.body.extent(), member.phase,
                  (2 / (group.unit * group.unit)) * group.series[k * terms + 2]};
  };
  double time = GroupBody::never;
  for (std::size_t i = 0; i < group.members.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      if (!group.members[i].body.is_star() || !group.members[j].body.is_star()) {
        // A pair is split when its sphere comes near another, so that must not be jumped either.
        const double clear = time_to_close(sphere(i), sphere(j));
        if (clear > 0) time = std::min(time, clear);
        continue;
      }
      time = std::min(time, time_to_touch(state_, sphere(i), sphere(j)));
      if (time > 0) continue;
      const Phase centre = state_.phase_at(row, group.begin);
      contact = Contact{group.begin, {sphere(j), sphere(i)}, {row, row}};
      for (Sphere& star : contact->stars) star.phase = star.phase + centre;
      return 0;
    }
  }
  return time;
}

std::int64_t Groups::step(std::optional<Contact>& contact) {
  const auto [time, row] = starts_.top();
  Group& group = *by_row_[row];
  group.settle(time);
  if (group.members.size() > 1 && !group.has_far_tide) sum_far_tide(row, time);
  const Surroundings& around = surroundings(row, time);
  arrange(group, around, state_.scales);
  double end = group.limit;
  for (const Member& member : group.members) end = std::min(end, member.body.leaves_at);

  const auto count = static_cast<std::int64_t>(group.members.size());
  if (count > 1) {
    const double tolerance =
        state_.scales.few_bodies ? 1e-18 : std::max(1e-12 * state_.scales.strictness, 1e-16);
    double step = taylor_.expand(group, around, tolerance);
    if (state_.rules.collisions != Collisions::none)
      step = std::min(step, time_to_contact(row, contact));
    if (contact) {
      group.series.clear();
      return 0;
    }
    timeless_steps_ = time + step / 8 > time ? 0 : timeless_steps_ + 1;
    if (!(step > 0) || timeless_steps_ > 10000) {
      group.series.clear();
      std::string names;
      for (const Member& member : group.members) {
        for_each_star(member.body, [&](const GroupBody& star) {
          names += (names.empty() ? "" : ", ") + state_.label(star.row);
        });
      }
      throw Error(Status::over_limit, "the encounter of " + names + " cannot be followed at t = " +
                                          spell(state_.physical_time(time)) +
                                          "; give them radii and let them collide");
    }
    if (timeless_steps_ > 0) {
      // The clock cannot show so short a step, so it is taken without.
      group.begin = 0;
      group.end = step;
      group.settle(step);
      group.begin = time;
      step = 0;
    }
    end = std::min(end, time + step);
    if (count > 2) charge_step(group, state_.scales);
  }
  starts_.pop();
  group.end = end;
  starts_.emplace(end, row);
  state_.group_steps += count > 1 ? 1 : 0;
  return 500 * count * (count + static_cast<std::int64_t>(around.perturbers.size()));
}

Groups::Size Groups::size_of(const Group& group, double time) const {
  const GroupBody& first = group.members[0].body;
  if (group.members.size() == 1 && first.is_star()) return {};
  double heaviest =
      group.members.size() == 1 ? std::max(first.parts[0].pull, first.parts[1].pull) : 0;
  double diameter = 0;
  for (std::size_t i = 0; i < group.members.size(); ++i) {
    if (group.members.size() > 1) heaviest = std::max(heaviest, group.members[i].body.pull);
    diameter = std::max(diameter, group.members[i].body.extent());
    for (std::size_t j = 0; j < i; ++j) {
      diameter =
          std::max(diameter, length(group.phase(i, time).position - group.phase(j, time).position));
    }
  }
  // Allow for how far apart the members may get before the next choice.
  const double close = state_.scales.close_distance(group.pull, 0);
  const std::optional<Orbit> orbit = two_body_orbit(group, time);
  const bool is_bound = orbit && orbit->binding > 0;
  diameter = std::max(diameter, is_bound ? std::min(orbit->apocentre(), 3 * close) : 1.5 * close);
  return {heaviest * (1 - heaviest / group.pull), diameter};
}

double Groups::perturbing_volume(const Group& group, double time) const {
  const auto [reduced_pull, diameter] = size_of(group, time);
  return diameter > 0 && state_.scales.size > 0
             ? state_.scales.perturbing_volume(group.pull, reduced_pull, diameter)
             : 0;
}

double Groups::steady_inertia(const Group& group, double time) const {
  if (group.members.size() == 2) {
    const Orbit orbit = Orbit::through(group.phase(1, time) - group.phase(0, time), group.pull);
    if (orbit.binding > 0 && orbit.apocentre() < 3 * state_.scales.close_distance(group.pull, 0)) {
      const double reduced = group.members[0].body.pull * (group.members[1].body.pull / group.pull);
      return 2 * reduced * std::pow(orbit.semi_major_axis(), 2);
    }
  }
  return group.inertia(time);
}

Groups::Room Groups::room_among_groups(const std::vector<int>& rows, double time) const {
  const Phase here = state_.phase_at(rows[0], time);
  Room room;
  for (const int row : rows) {
    for (const int other : by_row_[row] != nullptr ? by_row_[row]->perturbers : perturbed_[row]) {
      if (by_row_[other] == nullptr || std::count(rows.begin(), rows.end(), other) != 0) continue;
      const Phase relative = state_.phase_at(other, time) - here;
      const double inertia = steady_inertia(*by_row_[other], time);
      const double d2 = squared(relative.position);
      const double allowed = state_.scales.allowed_inertia(inertia, d2);
      // What is left out comes back as two groups part, unless one is dissolved on the way. So a
      // passage that stays shallow may leave out more.
      const double pull = by_row_[other]->pull + state_.sources[row].mass;
      const double least2 = dot(relative.position, relative.velocity) < 0
                                ? std::pow(Orbit::through(relative, pull).pericentre, 2)
                                : d2;
      const double in_passing = 10 * state_.scales.allowed_inertia(inertia, least2);
      room = {std::min(room.to_form, allowed),
              std::min(room.to_stay, std::max(allowed, in_passing))};
    }
  }
  return room;
}

double Groups::perturbing_radius(const Group& group, double time) const {
  return std::cbrt(perturbing_volume(group, time) * state_.scales.heaviest_pull);
}

void Groups::choose_perturbers(int row, double time, const std::int32_t* candidates,
                               std::size_t count) {
  const double volume = perturbing_volume(*by_row_[row], time);
  const Vec3 centre = state_.phase_at(row, time).position;
  std::vector<std::int32_t> chosen;
  for (std::size_t k = 0; k < count; ++k) {
    const Source& star = state_.sources[candidates[k]];
    const double dt = time - star.time;
    const double d2 = squared_distance(star.position + dt * star.velocity, centre);
    if (Hermite<4>::kyoho_perturbs(d2, volume, star.mass, state_.scales.typical_pull)) {
      chosen.push_back(candidates[k]);
    }
  }
  set_perturbers(row, std::move(chosen));
}

double Groups::longest_step(int row, double time) {
  if (state_.scales.few_bodies) return GroupBody::never;
  const Group& group = *by_row_[row];
  const Source& centre = state_.sources[row];
  double fastest2 = 0;
  for (const int other : group.perturbers) {
    const Source& star = state_.sources[other];
    const Phase relative{star.position + (time - star.time) * star.velocity - centre.position,
                         star.velocity - centre.velocity};
    const double d2 = squared(relative.position);
    fastest2 = std::max(fastest2, squared(relative.velocity) / d2);
    // The centre also feels a star that passes close by one of the members.
    for (const Member& member : group.members) {
      const auto [r, v] = relative - member.phase;
      if (4 * squared(r) < d2) fastest2 = std::max(fastest2, squared(v) / squared(r));
    }
  }
  double step = 0.3 / std::sqrt(fastest2);

  // Members that may leave must be let go before they are far outside.
  const double close = state_.scales.close_distance(group.pull, 0);
  const std::optional<Orbit> orbit = two_body_orbit(group, time);
  const bool stays = orbit ? orbit->binding > 0 && orbit->apocentre() < 3 * close : false;
  if (group.members.size() > 1 && !stays) {
    double speed2 = std::max(state_.scales.dispersion2, orbit ? -orbit->binding : 0);
    if (!orbit) speed2 = std::max(speed2, 2 * std::abs(group.inner_energy(time)) / group.pull);
    step = std::min(step, close / std::sqrt(speed2));
  }
  return step;
}

Group Groups::stars(int row, double time) {
  return as_stars(*by_row_[row], time, surroundings(row, time));
}

double Groups::energy(double time) {
  double energy = 0;
  for (const auto& [row, group] : state_.groups) {
    energy += group.inner_energy(time);
    const Surroundings& around = surroundings(row, time);
    const GroupBody& first = group.members[0].body;
    if (group.members.size() == 1) {
      if (!first.is_binary()) continue;
      Tide tide = around.tide[0];
      for (const auto& [pull, motion] : around.perturbers) tide.add_point_mass(pull, motion[0]);
      energy += first.reduced_pull() * first.orbit.mean_potential(tide);
      continue;
    }
    for (std::size_t k = 0; k < group.members.size(); ++k) {
      const Vec3 place = group.phase(k, time).position;
      const double own = group.members[k].body.pull;
      energy -= own * dot(place, around.tide[0] * place) / 2;
      for (const auto& [pull, motion] : around.perturbers) {
        energy += tidal_energy(own, place, pull, motion[0]);
      }
    }
  }
  return energy / state_.law.constant;
}

}  // namespace kyoho
