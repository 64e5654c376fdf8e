#include "integrator/contacts.hpp"

#include <algorithm>
#include <map>

#include "integrator/groups.hpp"
#include "integrator/hermite.hpp"

namespace kyoho {
namespace {

/// The Hermite particles and their stars as spheres, at one time.
class Spheres {
 public:
  Spheres(const IntegratorState& state, Groups& groups, double time)
      : state_(state), groups_(groups), time_(time) {}

  [[nodiscard]] Sphere hull(int row) const {
    const std::array<Vec3, 8> motion = state_.motion_at(row, time_);
    return {row, hull_radius(state_, groups_, row, time_), {motion[0], motion[1]}, motion[2]};
  }

  template <class Visit>
  void for_each_star(const Sphere& hull, const Visit& visit) {
    if (groups_.at(hull.row) == nullptr) return visit(hull);
    std::vector<Sphere>& stars = stars_[hull.row];
    if (stars.empty()) stars = stars_in(hull);
    for (const Sphere& star : stars) visit(star);
  }

 private:
  std::vector<Sphere> stars_in(const Sphere& hull) {
    const Group group = groups_.stars(hull.row, time_);
    std::vector<Sphere> stars;
    for (const Member& star : group.members) {
      stars.push_back(
          {star.body.row, star.body.radius, hull.phase + star.phase, hull.acceleration});
      for (const Member& other : group.members) {
        if (&other == &star) continue;
        const Vec3 r = other.seen_from(star).position;
        stars.back().acceleration += (other.body.pull / (squared(r) * length(r))) * r;
      }
    }
    return stars;
  }

  const IntegratorState& state_;
  Groups& groups_;
  double time_;
  std::map<int, std::vector<Sphere>> stars_;
};

}  // namespace

double hull_radius(const IntegratorState& state, const Groups& groups, int row, double time) {
  const Group* group = groups.at(row);
  if (group == nullptr) return state.radius_of(row);
  double radius = 0;
  for (std::size_t k = 0; k < group->members.size(); ++k) {
    radius =
        std::max(radius, length(group->phase(k, time).position) + group->members[k].body.extent());
  }
  // Members that are not joined may swing far out within a step of the centre.
  return group->members.size() == 1 ? radius
                                    : 2 * radius + 3 * state.scales.close_distance(group->pull, 0);
}

double lasting_radius(const IntegratorState& state, const Group& group) {
  double widest = 0;
  for (const Member& member : group.members) {
    for_each_star(member.body,
                  [&](const GroupBody& star) { widest = std::max(widest, star.radius); });
  }
  return state.scales.group_reach(group.pull, widest);
}

double widest_particle(const IntegratorState& state) {
  const EncounterScales& scales = state.scales;
  return state.groups.empty() ? scales.widest_radius
                              : scales.group_reach(scales.heaviest_pull, scales.widest_radius);
}

double time_to_close(const Sphere& a, const Sphere& b) {
  const auto [r, v] = b.phase - a.phase;
  const double distance = length(r);
  if (Hermite<4>::kyoho_touches(distance, a.radius + b.radius)) return 0;
  return std::fmin(
      Hermite<4>::kyoho_time_to_contact(distance - a.radius - b.radius, dot(r, v) / distance,
                                        length(b.acceleration - a.acceleration)),
      GroupBody::never);
}

double time_to_touch(IntegratorState& state, const Sphere& a, const Sphere& b) {
  const double radii = a.radius + b.radius;
  if (radii == 0) return GroupBody::never;
  const auto passing = state.passing.find(std::minmax(a.row, b.row));
  if (passing == state.passing.end()) return time_to_close(a, b);
  if (length(a.phase.position - b.phase.position) < 1.001 * radii) return GroupBody::never;
  state.passing.erase(passing);
  return time_to_close(a, b);
}

double contact_radius(const IntegratorState& state, const Groups& groups, int row, double speed,
                      double longest, double time) {
  return hull_radius(state, groups, row, time) + widest_particle(state) + 1.25 * speed * longest;
}

void keep_clear(IntegratorState& state, Groups& groups, StepBlock& block, double time,
                std::vector<Contact>& contacts) {
  Spheres spheres(state, groups, time);
  const bool is_one_group = state.scales.few_bodies && !state.groups.empty();
  for (int i = 0; i < block.count; ++i) {
    Schedule::Entry& entry = block.entries[i];
    const Sphere own = spheres.hull(entry.row);
    double step = state.step_at(entry.level);
    const auto keep_from = [&](int row) {
      const Sphere other = spheres.hull(row);
      const bool are_single = groups.at(row) == nullptr && groups.at(own.row) == nullptr;
      if (!are_single && !is_one_group && time_to_close(own, other) >= step) return;
      spheres.for_each_star(own, [&](const Sphere& a) {
        spheres.for_each_star(other, [&](const Sphere& b) {
          const double clear = time_to_touch(state, a, b);
          if (clear == 0) contacts.push_back({time, {a, b}, {own.row, row}});
          if (clear > 0) step = std::min(step, clear);
        });
      });
    };
    if (is_one_group && block.is_massless) keep_from(state.groups.begin()->first);
    if (block.has_lists) {
      const std::int32_t* rows = block.lists.ids.data();
      std::for_each(rows + block.lists.offsets[i], rows + block.lists.offsets[i + 1], keep_from);
    }
    entry.level = state.level_within(step);
  }
}

}  // namespace kyoho
