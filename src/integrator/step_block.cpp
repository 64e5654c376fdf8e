#include "integrator/step_block.hpp"

#include "backends/cpu/instruction_set.hpp"

namespace kyoho {

const int StepBlock::least_threaded_targets = 2048;

StepBlock::StepBlock(Order order, bool massless)
    : terms(static_cast<int>(order) / 2),
      is_massless(massless),
      scalar_loops_(&scalar_step_loops(order)),
      loops_(scalar_loops_) {
#ifdef __x86_64__
  const cpu::InstructionSet* const chosen = &cpu::chosen_instruction_set();
  if (chosen == &cpu::avx2) loops_ = &avx2_step_loops(order);
  if (chosen == &cpu::avx512) loops_ = &avx512_step_loops(order);
#endif
}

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
