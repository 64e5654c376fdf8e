#include "integrator/regrouping.hpp"

#include <algorithm>
#include <map>

#include "integrator/hierarchy.hpp"

namespace kyoho {
namespace {

/// Sets of numbers that are joined by pairs.
class Partition {
 public:
  /// The least number in the set.
  int first_of(int number) {
    int& parent = parents_.emplace(number, number).first->second;
    return parent == number ? number : parent = first_of(parent);
  }

  void join(int a, int b) {
    const auto [least, other] = std::minmax({first_of(a), first_of(b)});
    parents_[other] = least;
  }

  std::vector<std::vector<int>> sets() {
    std::map<int, std::vector<int>> by_first;
    for (const auto& entry : parents_) by_first[first_of(entry.first)].push_back(entry.first);
    std::vector<std::vector<int>> all;
    all.reserve(by_first.size());
    for (auto& entry : by_first) all.push_back(std::move(entry.second));
    return all;
  }

 private:
  std::map<int, int> parents_;
};

/// Says which bodies of some Hermite particles belong in one group.
class Closeness {
 public:
  Closeness(const IntegratorState& state, const Groups& groups, const std::vector<int>& rows,
            double time)
      : scales_(state.scales), groups_(groups), rows_(rows), time_(time) {
    double crowd = 0;
    for (const int row : rows)
      crowd += groups.at(row) != nullptr ? groups.at(row)->members.size() : 1;
    // A step costs as the square of the members, so a dense core must not become one group.
    thinning_ = std::max(1.0, crowd * crowd / 16);
  }

  /// Two bodies come together only when they approach or are bound. They part at a greater
  /// distance, so that no pair flickers.
  bool operator()(const GroupBody& a, const GroupBody& b, const Phase& relative,
                  bool are_together) {
    const double pull = a.pull + b.pull;
    const double r = length(relative.position);
    const bool is_bound = squared(relative.velocity) * r < 2 * pull;
    const bool lasts = is_bound || dot(relative.position, relative.velocity) < 0;
    double reach = are_together ? (lasts ? 3 : 1.2) : (lasts ? 1 : 0);
    // Accurate Hermite steps follow a single passage better than a group would, down to a depth.
    if (!is_bound && !are_together) reach *= std::min(1.0, scales_.strictness);
    const double close = reach * scales_.close_distance(pull, a.radius + b.radius) / thinning_;
    if (r >= close || r < close / tightest) return r < close;
    if (r * tightening_ >= close) return false;
    if (room_.to_form < 0) room_ = groups_.room_among_groups(rows_, time_);
    const double room2 = (are_together ? room_.to_stay : room_.to_form) * pull / (a.pull * b.pull);
    const double widest2 = reach * reach * room2;
    if (!is_bound) return r * r < widest2;
    // A binary is judged by its apocentre, or it would form and part in every revolution. It parts
    // in the inner half of its orbit, where the energy that was left out is least.
    const Orbit orbit = Orbit::through(relative, pull);
    const double apocentre2 = std::pow(std::min(orbit.apocentre(), 3 * close / reach), 2);
    if (!are_together) return r * r < widest2 && apocentre2 < 4 * widest2;
    return apocentre2 < widest2 || (r > orbit.semi_major_axis() && r * r < 2 * widest2);
  }

  /// Halves the distances, as far as they may be. Returns whether it did.
  bool tighten() { return (tightening_ *= 2) <= tightest; }

 private:
  /// A pair this far inside the usual distance is grouped whatever lies near it.
  static constexpr double tightest = 16;

  const EncounterScales& scales_;
  const Groups& groups_;
  const std::vector<int>& rows_;
  double time_;
  double thinning_;
  double tightening_ = 1;
  Groups::Room room_{-1, -1};  ///< until it is needed
};

GroupBody star_at(const IntegratorState& state, int row) {
  GroupBody star;
  star.row = row;
  star.pull = state.sources[row].mass;
  star.radius = state.radius_of(row);
  return star;
}

bool holds_together(const IntegratorState& state, const Groups& groups, int row, double time) {
  const std::vector<Member>& members = groups.at(row)->members;
  if (members.size() == 1) return !members[0].body.is_star();
  const std::vector<int> rows = {row};
  Closeness are_close(state, groups, rows, time);
  std::vector<std::size_t> reached = {0};
  for (std::size_t next = 0; next < reached.size(); ++next) {
    const Member& one = members[reached[next]];
    for (std::size_t k = 0; k < members.size(); ++k) {
      if (std::count(reached.begin(), reached.end(), k) == 0 &&
          are_close(one.body, members[k].body, members[k].seen_from(one), true)) {
        reached.push_back(k);
      }
    }
  }
  return reached.size() == members.size();
}

bool meet(const IntegratorState& state, const Groups& groups, int row, int other, double time) {
  const auto for_each_member = [&](int particle, const auto& visit) {
    const Phase centre = state.phase_at(particle, time);
    const Group* group = groups.at(particle);
    if (group == nullptr) return visit(star_at(state, particle), centre);
    for (std::size_t k = 0; k < group->members.size(); ++k) {
      visit(group->members[k].body, centre + group->phase(k, time));
    }
  };
  const std::vector<int> rows = {row, other};
  Closeness are_close(state, groups, rows, time);
  bool found = false;
  for_each_member(row, [&](const GroupBody& a, const Phase& phase) {
    for_each_member(other, [&](const GroupBody& b, const Phase& other_phase) {
      found = found || are_close(a, b, other_phase - phase, false);
    });
  });
  return found;
}

/// Whether any two of these sets of bodies would be too near to take each other for points.
bool are_crowded(const EncounterScales& scales, const std::vector<Member>& bodies,
                 const std::vector<std::vector<int>>& sets) {
  std::vector<std::pair<Vec3, double>> others;
  for (const std::vector<int>& set : sets) {
    Group group;
    for (const int k : set) group.members.push_back(bodies[k]);
    const Vec3 centre = group.move_to_centre().position;
    const double inertia = group.inertia(0);
    for (const auto& [place, other_inertia] : others) {
      if (inertia > scales.allowed_inertia(other_inertia, squared_distance(place, centre)))
        return true;
    }
    others.emplace_back(centre, inertia);
  }
  return false;
}

int first_row_of(const std::vector<Member>& members) {
  int row = std::numeric_limits<int>::max();
  for (const Member& member : members) {
    for_each_star(member.body, [&](const GroupBody& star) { row = std::min(row, star.row); });
  }
  return row;
}

/// Makes members, which are in the system's frame, into one Hermite particle.
void make_particle(IntegratorState& state, Groups& groups, std::vector<Member> members,
                   const Ration& ration, double time) {
  const int row = first_row_of(members);
  Group group;
  group.members = std::move(members);
  group.begin = group.end = group.limit = time;
  group.ration = ration;
  const Phase centre = group.move_to_centre();
  state.sources[row] = {row, group.pull, time, 0, centre.position, centre.velocity};
  if (group.members.size() == 1 && group.members[0].body.is_star()) return;
  state.scales.heaviest_pull = std::max(state.scales.heaviest_pull, group.pull);
  groups.add(row, std::move(group));
}

}  // namespace

void find_meetings(const IntegratorState& state, const Groups& groups, const StepBlock& block,
                   double time, std::vector<Meeting>& meetings) {
  if (state.scales.few_bodies) return;
  const double widest =
      state.scales.close_distance(2 * state.scales.heaviest_pull, 2 * state.scales.widest_radius);
  for (int i = 0; i < block.count; ++i) {
    const int row = block.rows[i];
    const Group* group = groups.at(row);
    if (group != nullptr && !holds_together(state, groups, row, time))
      meetings.emplace_back(row, row);
    const int nearest = block.nearest[i];
    // The members of two groups may lie well away from their centres.
    if (nearest < 0 || block.nearest_r2[i] > 49 * (widest * widest)) continue;
    const bool are_single = group == nullptr && groups.at(nearest) == nullptr;
    if (are_single && block.nearest_r2[i] > widest * widest) continue;
    if (meet(state, groups, row, nearest, time)) meetings.emplace_back(row, nearest);
  }
}

std::vector<std::vector<int>> sets_of(const std::vector<Meeting>& meetings) {
  Partition partition;
  for (const auto& [row, other] : meetings) partition.join(row, other);
  return partition.sets();
}

std::vector<int> regroup(IntegratorState& state, Groups& groups, const std::vector<int>& rows,
                         double time, bool as_one) {
  // The bodies decide who belongs together. A binary goes on as its two parts, since its mean
  // energy was reckoned for the surroundings that it is leaving.
  std::vector<Member> bodies;
  std::vector<int> homes;
  std::vector<std::vector<Member>> parts;
  Ration ration;  // A passing star does not renew it.
  for (const int row : rows) {
    Group group;
    if (groups.at(row) != nullptr) {
      group = *groups.at(row);
      group.settle(time);
      if (group.ration.spent_until > ration.spent_until) ration = group.ration;
    } else {
      group.members = {{star_at(state, row), {}, {}}};
    }
    const Phase centre = state.phase_at(row, time);
    const auto placed = [&](Member member) {
      member.shift(centre);
      return member;
    };
    for (std::size_t k = 0, count = group.members.size(); k < count; ++k) {
      bodies.push_back(placed(group.members[k]));
      homes.push_back(row);
      parts.emplace_back();
      if (group.members[k].body.is_binary()) {
        split(group, k, groups.surroundings(row, time));
        parts.back().push_back(placed(group.members.back()));
      }
      parts.back().push_back(placed(group.members[k]));
    }
  }

  Closeness are_close(state, groups, rows, time);
  std::vector<std::vector<int>> sets;
  do {
    Partition partition;
    for (int i = 0; i < static_cast<int>(bodies.size()); ++i) {
      partition.join(i, i);
      for (int j = 0; j < i; ++j) {
        const Phase relative = bodies[i].seen_from(bodies[j]);
        if (as_one || are_close(bodies[i].body, bodies[j].body, relative, homes[i] == homes[j])) {
          partition.join(i, j);
        }
      }
    }
    sets = partition.sets();
  } while (are_crowded(state.scales, bodies, sets) && are_close.tighten());
  std::vector<std::vector<Member>> particles;
  std::vector<int> new_rows;
  for (const std::vector<int>& set : sets) {
    std::vector<Member>& members = particles.emplace_back();
    for (const int k : set) members.insert(members.end(), parts[k].begin(), parts[k].end());
    new_rows.push_back(first_row_of(members));
  }
  groups.replace(rows, new_rows);
  for (std::vector<Member>& members : particles)
    make_particle(state, groups, std::move(members), ration, time);
  return new_rows;
}

}  // namespace kyoho
