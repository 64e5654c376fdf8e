#include "integrator/device_probes.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "call/magnitude.hpp"

namespace kyoho {
namespace {

/// More than the error of the distance that the device reports.
constexpr double rounding_of_r2 = 1.001;

}  // namespace

void DeviceProbes::probe(const StepBlock& block, int first, int count, double time, Purpose purpose,
                         double reach2) {
  const int order = static_cast<int>(state_.order);
  double* record = stars_.device().probes(count);
  for (int i = first; i < first + count; ++i, record += loop::probe_words(order)) {
    const int row = block.rows[i];
    record[loop::probe_pull] = state_.sources[row].mass;
    record[loop::probe_span2] = stars_.span2_of(row, time);
    record[loop::probe_radius] = state_.radius_of(row);
    record[loop::probe_slot] = block.is_massless ? loop::no_slot : stars_.slot_of(row);
    // A first step is at most twice this long.
    record[loop::probe_depth] =
        purpose == Purpose::step
            ? block.entries[i].level + 1
            : std::min(state_.level_within(state_.longest_first_step()) + 2, deepest_level + 1);
    for (int k = 0; k < order / 2; ++k) {
      std::copy_n(block.motion[k][i].begin(), 3, record + loop::probe_motion + 3 * k);
    }
  }
  const loop::Task task = purpose == Purpose::look ? loop::Task::look
                          : block.is_massless      ? loop::Task::show
                                                   : loop::Task::hold;
  loop::Command& command =
      stars_.begin_command(task, stars_.clock_of(time), purpose == Purpose::step);
  command.probe_count = count;
  command.reach2 = reach2;
  stars_.device().run();
  const std::vector<Schedule::Entry> handed = stars_.take_handed();
  if (!block.is_massless) return stars_.hold(handed);
  for (const Schedule::Entry& entry : handed) shown_.push_back(entry.row);
}

bool DeviceProbes::take_answers(StepBlock& block, int first, int count) {
  const int order = static_cast<int>(state_.order);
  const double* answer = stars_.device().system().answers;
  double sum = 0;
  for (int i = first; i < first + count; ++i, answer += loop::answer_words(order)) {
    sum += block.potential[i] = -answer[loop::answer_sums];
    for (int k = 0; k < 3 * order / 2; ++k) {
      sum += block.force[k / 3][i][k % 3] = answer[loop::answer_sums + 1 + k];
    }
    block.nearest_r2[i] = std::max(
        answer[loop::answer_nearest_r2] - state_.law.softening * state_.law.softening, 0.0);
    const auto flags = static_cast<unsigned>(answer[loop::answer_flags]);
    const bool is_hard = (flags & loop::flag_hard) != 0 && !block.is_massless;
    block.nearest[i] = is_hard ? StepBlock::unnamed_hard_partner : -1;
    is_close_[i] = (flags & loop::flag_close) != 0;
  }
  return std::isfinite(sum);
}

/// The device guards the range of its own stars, and these are none of them.
bool DeviceProbes::fits_arithmetic(const StepBlock& block) const {
  if (state_.share.needs_double || state_.precision == Precision::double_) return true;
  const auto fits = [&](const Vec3& place) {
    return magnitude3(place.data()) < magnitude(stars_.farthest_target());
  };
  return std::all_of(block.motion[0].begin(), block.motion[0].begin() + block.count, fits);
}

/// Sets the lists, and the nearest neighbour where it is one of `rows`.
void DeviceProbes::find_neighbours(StepBlock& block, double time,
                                   const std::vector<int>& rows) const {
  std::vector<Vec3> places;
  NeighbourLists& lists = block.lists;
  lists.ids.clear();
  lists.offsets.assign(1, 0);
  for (int i = 0; i < block.count; ++i) {
    // A target may be near a member of a held group without being close to its centre.
    const bool looks = is_close_[i] || block.nearest[i] == StepBlock::unnamed_hard_partner ||
                       (block.is_massless && !near_groups_.empty());
    const std::size_t candidates = looks ? rows.size() : 0;
    while (places.size() < candidates) {
      places.push_back(state_.phase_at(rows[places.size()], time).position);
    }
    double nearest_r2 = rounding_of_r2 * block.nearest_r2[i];
    for (std::size_t k = 0; k < candidates; ++k) {
      if (rows[k] == block.rows[i]) continue;
      const double r2 = squared_distance(places[k], block.motion[0][i]);
      if (block.has_lists && (block.is_massless || r2 < block.radius2[i]))
        lists.ids.push_back(rows[k]);
      if (r2 > nearest_r2) continue;
      block.nearest_r2[i] = nearest_r2 = r2;
      block.nearest[i] = rows[k];
    }
    lists.offsets.push_back(lists.ids.size());
  }
}

bool DeviceProbes::sum_forces(StepBlock& block, double time, Purpose purpose) {
  // A launch for probes cannot be cut short, so it has about as many pairs as 10 ms allow.
  constexpr double pairs_per_launch = 4e9;
  const int batch = static_cast<int>(std::clamp(pairs_per_launch / state_.size(), 1.0, 65536.0));
  double reach2 = 0;
  if (block.is_massless) {
    shown_.clear();
    if (!fits_arithmetic(block)) return false;
    reach2 = stars_.widest_span2() * std::pow(state_.scales.heaviest_pull, 2.0 / 3);
    // No star looks for a massless particle, so it must see those of any speed.
    if (state_.rules.collisions != Collisions::none)
      reach2 = std::numeric_limits<double>::infinity();
  }
  is_close_.resize(block.count);
  for (int first = 0; first < block.count; first += batch) {
    const int count = std::min(batch, block.count - first);
    probe(block, first, count, time, purpose, reach2);
    if (!take_answers(block, first, count)) return false;
  }

  if (block.is_massless) {
    shown_.insert(shown_.end(), stars_.held().begin(), stars_.held().end());
    std::sort(shown_.begin(), shown_.end());
    shown_.erase(std::unique(shown_.begin(), shown_.end()), shown_.end());
    near_groups_.clear();
    std::copy_if(shown_.begin(), shown_.end(), std::back_inserter(near_groups_),
                 [&](int row) { return groups_.at(row) != nullptr; });
    find_neighbours(block, time, shown_);
    return true;
  }
  // A first step depends on the nearest neighbour, however far off that is.
  for (int i = 0; i < block.count && purpose == Purpose::start; ++i) {
    probe(block, i, 1, time, purpose, rounding_of_r2 * block.nearest_r2[i]);
    is_close_[i] = true;
  }
  find_neighbours(block, time, {stars_.held().begin(), stars_.held().end()});
  return true;
}

}  // namespace kyoho
