// The second half of a Hermite step in the device loop, for one star.
#pragma once

#include "cuda/loop_schedule.cuh"

namespace kyoho::kernels {

/// The external fields' force, and last their potential.
template <int order>
struct FieldSums {
  double numbers[KYOHO_MOTION_SIZE(order) + 1];
};

/// It is a call, so that its registers are not counted in runs without a field.
template <class V>
__device__ __noinline__ FieldSums<V::order> sum_fields(const loop::Rules& rules, StarWords<V> star,
                                                       Word clock) {
  double motion[V::motion_size];
  star.predict(motion, clock, rules.tick_length);
  FieldSums<V::order> sum{};
#pragma unroll 1
  for (int k = 0; k < rules.field_count; ++k) {
    sum.numbers[V::motion_size] += Scheme<V::order>::kyoho_add_field(
        sum.numbers, motion, rules.fields[k].kind, rules.fields[k].numbers);
  }
  return sum;
}

template <class V>
KYOHO_DEVICE void write_audit(const LoopWorker<V>& worker, int index, const double* end,
                              const double* answer, double field_potential) {
  using Shape = LoopShape<V>;
  const StarWords<V> star = worker.star(index);
  const double pull = star.number(loop::star_pull);
  double predicted[V::motion_size];
  star.before_step().predict(predicted, star[loop::star_clock], worker.system.rules.tick_length);
  // The potentials are those of the predicted positions, so the corrector's work is added.
  double potential = -answer[loop::answer_sums] / 2;
#pragma unroll
  for (int axis = 0; axis < 3; ++axis) potential -= end[6 + axis] * (end[axis] - predicted[axis]);
  worker.system.audits[worker.slot_of(index)] = {
      pull * Scheme<V::order>::kyoho_squared(end + 3) / 2, pull * potential, pull * field_potential,
      star[Shape::closest]};
}

/// A star that cannot go on here is marked, and the host takes this step again. That is so when it
/// is close to another or may touch one, when its force is not finite and when its step has
/// collapsed.
template <class V>
KYOHO_DEVICE void correct_star(const LoopWorker<V>& worker, int index, const double* answer,
                               Word clock) {
  using S = Scheme<V::order>;
  using Shape = LoopShape<V>;
  const StarWords<V> star = worker.star(index);
  constexpr int size = 3 * V::order;
  const loop::Rules& rules = worker.system.rules;
  FieldSums<V::order> field{};
  if (rules.field_count > 0) field = sum_fields(rules, star, clock);

  const double pull = star.number(loop::star_pull);
  const Word began = star[loop::star_clock];
  const Word depth = star[loop::star_depth];
  const Word closest = star[Shape::closest];
  double begin[size];
  double end[size];
#pragma unroll
  for (int k = 0; k < size; ++k) begin[k] = star.number(loop::star_motion + k);
  double all = answer[loop::answer_sums] + field.numbers[V::motion_size];
#pragma unroll
  for (int k = 0; k < V::motion_size; ++k) {
    all += end[6 + k] = answer[loop::answer_sums + 1 + k] + field.numbers[k];
  }
  const auto flags = static_cast<unsigned>(answer[loop::answer_flags]);

  const double h = static_cast<double>(clock - began) * rules.tick_length;
  double taylor[size];
  S::kyoho_correct(end, begin, h);
  S::kyoho_interpolate(taylor, begin, end, h);
  S::kyoho_complete_derivatives(end, taylor, h);
  if (rules.field_count > 0) S::kyoho_discount_field(taylor, field.numbers);
  const int wanted =
      static_cast<int>(depth) +
      S::kyoho_halvings(
          (flags & loop::flag_hard) != 0 ? &worker.shared.strict_rule : &worker.shared.usual_rule,
          taylor, end, pull, -answer[loop::answer_sums],
          rules.follows_nearest != 0 ? answer[loop::answer_nearest_r2] : -1, 0);
  const Word next_depth =
      least(greatest(wanted, static_cast<int>(least_depth_at(clock))), loop::tick_bits + 1);

  star[loop::star_depth] = next_depth;
  star[loop::star_clock] = clock;
  star.before_step()[loop::star_depth] = depth;
  star.before_step()[loop::star_clock] = began;
#pragma unroll
  for (int k = 0; k < size; ++k) {
    star[loop::star_motion + k] = hardware::bits_of(end[k]);
    star.before_step()[loop::star_motion + k] = hardware::bits_of(begin[k]);
  }
  const unsigned needs_host =
      loop::flag_close | (next_depth < depth ? loop::flag_later_contact : loop::flag_contact);
  if ((flags & needs_host) != 0 || !(all - all == 0) || wanted > loop::tick_bits + 1) {
    star[Shape::mark] = 1;
  }
  if (next_depth > closest >> 56) star[Shape::closest] = next_depth << 56 | clock >> 8;
  if (least_depth_at(clock) == 1)
    write_audit(worker, index, end, answer, field.numbers[V::motion_size]);
}

}  // namespace kyoho::kernels
