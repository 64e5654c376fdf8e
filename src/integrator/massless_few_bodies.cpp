#include "integrator/massless_few_bodies.hpp"

#include <algorithm>
#include <cstring>

#include "integrator/massless_limits.hpp"

namespace kyoho {
namespace {

static_assert(massless::most_branches == 2 * EncounterScales::few - 1);

/// What a particle was left to the host for is likely to last.
constexpr std::uint8_t steps_after_return = 8;

using Branches = std::vector<MasslessForces::Branch>;

/// Appends a branch and all that are inside it.
void append_branch(massless::FewBodyStep& step, const Branches& all, int index) {
  const auto& [body, point, first_part, wobble] = all[index];
  const int own = step.branch_count++;
  massless::GroupBranch& branch = step.branches[own];
  std::memcpy(branch.motion, point.motion.data(), sizeof branch.motion);
  branch.pull = point.pull;
  if (body->is_star()) {
    Vec3 acceleration{};
    for (const MasslessForces::Branch& other : all) {
      if (!other.body->is_star() || other.body == body) continue;
      const Vec3 r = other.point.motion[0] - point.motion[0];
      acceleration += (other.point.pull / (squared(r) * length(r))) * r;
    }
    branch.star = {wobble, body->radius, {acceleration[0], acceleration[1], acceleration[2]}};
    return;
  }
  branch.pair = {GroupBody::never, 0, 0, 0, {}};
  if (body->is_binary()) {
    const Orbit& orbit = body->orbit;
    const double least = MasslessForces::least_apocentres * orbit.apocentre();
    branch.pair = {least * least,
                   orbit.frequency(),
                   orbit.apocentre(),
                   MasslessForces::mean_shape_noise * body->reduced_pull(),
                   {}};
    const std::array<GroupPoint, 4> ends = mean_shape(orbit, body->reduced_pull());
    for (int k = 0; k < 2; ++k)
      std::copy_n(ends[2 * k + 1].motion[0].data(), 3, branch.pair.axes[k]);
    branch.pull = orbit.pull;
  }
  append_branch(step, all, first_part);
  append_branch(step, all, first_part + 1);
  branch.inner = step.branch_count - own - 1;
}

}  // namespace

int MasslessAroundGroup::least_block() const {
  // The launch looks at every row. A small system gets here only if the setting asks for it.
  return std::clamp(state_.size() / 16, 1, 64) + state_.size() / 8192;
}

void MasslessAroundGroup::lend(std::uint64_t tick, double until) {
  const std::vector<Schedule::Entry>& queue = state_.massless.queue;
  const int due = state_.massless.block_size_at(tick);
  // Once any particle is lent, a look at the run brings a record back for every row.
  const int least = lent_.is_empty()            ? std::max(least_block(), state_.size() / 32)
                    : lent_.next_tick() == tick ? 1
                                                : least_block();
  if (due < least) return;
  // These may be first steps, which are shorter.
  const double usual_step = state_.step_at(std::max(queue[due / 2].level - first_step_halvings, 0));
  const double steps = static_cast<double>(state_.steps) + due * (until - state_.time) / usual_step;
  if (!lent_.is_in_use() &&
      !(choice_.pays_for_massless(state_.massless.size(), steps) && lent_.open()))
    return;
  waits_.resize(state_.size());

  int free = 0;
  int suited = 0;
  for (int k = 0; k < due; ++k) {
    if (waits_[queue[k].row] > 0) continue;
    if (++free == 2 * least_block()) finest_level_ = std::max(finest_level_, queue[k].level);
    if (queue[k].level <= finest_level_) ++suited;
  }
  lent_.lend(due, [&](const Schedule::Entry& entry) {
    std::uint8_t& wait = waits_[entry.row];
    if (wait == 0) return suited >= least && entry.level <= finest_level_;
    --wait;
    return false;
  });
}

void MasslessAroundGroup::describe_stars(massless::FewBodyStep& step, double time) {
  const auto& [row, group] = *state_.groups.begin();
  const Source& source = state_.sources[row];
  const PointMotion centre =
      with_order(state_.order, [&](auto order) { return predicted<order>(source, time); });
  std::memcpy(step.centre, centre.data(), sizeof step.centre);
  const Branches& branches = stars_.branches_of(group, time);
  for (int k = 0; k < static_cast<int>(group.members.size()); ++k) append_branch(step, branches, k);
}

int MasslessAroundGroup::step(std::uint64_t tick, double until, double total_pull) {
  lend(tick, until);
  const int coarsest = coarsest_level_at(tick);
  if (lent_.count_from(coarsest) == 0) return 0;

  massless::FewBodyStep step{};
  step.max_step = state_.max_step;
  step.eta = state_.eta;
  step.total_pull = total_pull;
  step.least_radians = BinarySize::least_radians;
  step.shallow = shallow;
  step.coarsest_level = coarsest;
  step.finest_level = finest_level_;
  step.collides = state_.rules.collisions != Collisions::none ? 1 : 0;
  const auto [steps, left] = lent_.step(coarsest, [&](MasslessDevice& device, int stored) {
    describe_stars(step, state_.time_at(tick));
    return device.step(stored, step);
  });
  waits_.resize(state_.size());
  for (const Schedule::Entry& entry : left) waits_[entry.row] = steps_after_return;
  if (steps < least_block()) finest_level_ = std::min(finest_level_, coarsest - 1);
  return steps;
}

}  // namespace kyoho
