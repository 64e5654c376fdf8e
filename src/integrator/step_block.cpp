#include "integrator/step_block.hpp"

namespace kyoho {

void StepBlock::resize(int targets) {
  count = targets;
  const std::size_t room = static_cast<std::size_t>(targets) + most_lanes;
  if (rows.size() >= room) return;
  entries.resize(room);
  potential.resize(room);
  nearest.resize(room);
  nearest_r2.resize(room);
  for (int k = 0; k < terms; ++k) {
    motion[k].resize(room);
    force[k].resize(room);
  }
  rows.resize(room);
}

void StepBlock::fill(const Schedule& schedule, int targets) {
  resize(targets);
  std::copy_n(schedule.queue.begin(), targets, entries.begin());
  for (int i = 0; i < targets; ++i) rows[i] = schedule.queue[i].row;
}

void StepBlock::fill(const std::vector<int>& targets) {
  resize(static_cast<int>(targets.size()));
  for (int i = 0; i < count; ++i) {
    entries[i] = {targets[i], 0};
    rows[i] = targets[i];
  }
}

}  // namespace kyoho
