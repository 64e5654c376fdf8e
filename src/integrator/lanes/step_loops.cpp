#include "integrator/lanes/step_loops.hpp"

#include "backends/cpu/instruction_set.hpp"
#include "backends/cpu/parallel.hpp"

namespace kyoho {

const StepLoops& chosen_step_loops(Order order) {
#ifdef __x86_64__
  const cpu::InstructionSet* const chosen = &cpu::chosen_instruction_set();
  if (chosen == &cpu::avx2) return avx2_step_loops(order);
  if (chosen == &cpu::avx512) return avx512_step_loops(order);
#endif
  return scalar_step_loops(order);
}

int threads_for_block(int targets) {
  // Threads leave the sources in their own caches, which slows the stores that follow.
  constexpr int least_threaded_targets = 2048;
  constexpr double target_ns = 20;
  return targets < least_threaded_targets ? 1 : cpu::threads_for(target_ns * targets);
}

}  // namespace kyoho
