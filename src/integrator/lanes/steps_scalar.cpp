#define HWY_COMPILE_ONLY_SCALAR

#include "integrator/lanes/hermite_lanes.hpp"

namespace kyoho {

const StepLoops& scalar_step_loops(Order order) { return lanes::HWY_NAMESPACE::step_loops(order); }

}  // namespace kyoho
