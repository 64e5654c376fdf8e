#define HWY_COMPILE_ONLY_STATIC
#define HWY_BASELINE_TARGETS HWY_AVX2

#include "integrator/lanes/hermite_lanes.hpp"

namespace kyoho {

const StepLoops& avx2_step_loops(Order order) { return lanes::HWY_NAMESPACE::step_loops(order); }

}  // namespace kyoho
