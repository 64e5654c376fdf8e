// Hermite steps of massless particles around a few-body group, a thread for each.
//
// A step gives the very bits of the host's, so it does not matter which of the two takes it. For
// that it does the operations of `MasslessForces::sum_over_stars` and `correct` in their order,
// and the kernels are compiled without fused multiply-adds.
#pragma once

#include "cuda/massless_swarm.cuh"

namespace kyoho::massless {

struct BranchSums {
  double sums[KYOHO_SUM_COUNT(order)];
  double noise;
  double nearest_r2;

  KYOHO_DEVICE void add(double pull, const double* motion) {
    const double r2 = squared(motion);
    double terms[KYOHO_SUM_COUNT(8)] = {};
    Unfused::kyoho_add_pair(terms, motion, pull, r2 > 0 ? 1 / sqrt(r2) : 0);
    for (int k = 0; k <= known; ++k) sums[k] += terms[k];
  }

  KYOHO_DEVICE void add_mean_shape(const GroupBranch& branch, const double* motion) {
#pragma unroll 1
    for (int end = 0; end < 4; ++end) {
      double point[KYOHO_MOTION_SIZE(8)] = {};
      for (int k = 0; k < known; ++k) point[k] = motion[k];
      for (int k = 0; k < 3; ++k)
        point[k] += (end % 2 == 0 ? -1 : 1) * branch.pair.axes[end / 2][k];
      add(branch.pull / 4, point);
    }
    const double share = branch.pair.apocentre / squared(motion);
    noise += branch.pair.noise * (share * share);
  }
};

/// `centre` is the group's motion relative to the particle.
KYOHO_DEVICE BranchSums sum_over_branches(const FewBodyStep& step, const double* centre) {
  BranchSums felt{{}, 0, 0x1.fffffffffffffp1023};
#pragma unroll 1
  for (int b = 0; b < step.branch_count; ++b) {
    const GroupBranch& branch = step.branches[b];
    double motion[KYOHO_MOTION_SIZE(8)] = {};
    for (int k = 0; k < known; ++k) motion[k] = centre[k] + branch.motion[k];
    const double r2 = squared(motion);
    if (branch.inner == 0) {
      felt.add(branch.pull, motion);
      if (branch.star.wobble > 0) felt.noise += branch.pull * branch.star.wobble / (r2 * sqrt(r2));
    } else if (r2 > branch.pair.least_r2 &&
               r2 * branch.pair.frequency * branch.pair.frequency >
                   step.least_radians * step.least_radians * squared(motion + 3)) {
      felt.add_mean_shape(branch, motion);
      b += branch.inner;
    } else {
      continue;
    }
    felt.nearest_r2 = least(felt.nearest_r2, r2);
  }
  return felt;
}

/// It errs on the safe side, so its rounding does not matter.
KYOHO_DEVICE bool keeps_clear(const FewBodyStep& step, const double* motion, double radius,
                              double h) {
  constexpr double margin = 1.1;
#pragma unroll 1
  for (int b = 0; b < step.branch_count; ++b) {
    const GroupBranch& branch = step.branches[b];
    if (branch.inner > 0 || radius + branch.star.radius == 0) continue;
    double apart[9];
    for (int k = 0; k < 6; ++k) apart[k] = step.centre[k] + branch.motion[k] - motion[k];
    for (int k = 6; k < 9; ++k) apart[k] = branch.star.acceleration[k - 6] - motion[k];
    const double distance = sqrt(squared(apart));
    const double gap = distance - margin * (radius + branch.star.radius);
    const double clear = Unfused::kyoho_time_to_contact(
        gap, Unfused::kyoho_dot(apart, apart + 3) / distance, sqrt(squared(apart + 6)));
    if (!(gap > 0 && clear > margin * h)) return false;
  }
  return true;
}

KYOHO_DEVICE double step_at(const FewBodyStep& step, int level) {
  return step.max_step * hardware::double_from(static_cast<launch::Word>(1023 - level) << 52);
}

/// Returns the depth of the next step, or 0 if this one is left to the host.
KYOHO_DEVICE int take_step(const Swarm& swarm, const FewBodyStep& step, int row, int level) {
  const double h = step_at(step, level);
  double begin[size];
  load_motion(begin, swarm, row);
  double centre[known];
  predict(centre, begin, h);
  for (int k = 0; k < known; ++k) centre[k] = step.centre[k] - centre[k];
  const BranchSums felt = sum_over_branches(step, centre);

  double end[size];
  double taylor[size];
  double all = felt.sums[0];
  for (int k = 0; k < known; ++k) all += end[6 + k] = felt.sums[1 + k];
  Unfused::kyoho_correct(end, begin, h);
  Unfused::kyoho_interpolate(taylor, begin, end, h);
  Unfused::kyoho_complete_derivatives(end, taylor, h);
  const auto rule = Unfused::kyoho_make_step_rule(step.eta, KYOHO_DOUBLE, step.total_pull);
  const int halvings =
      Unfused::kyoho_halvings(&rule, taylor, end, 0, -felt.sums[0], felt.nearest_r2, felt.noise);
  const int next = greatest(level + halvings, step.coarsest_level);
  if (!(all - all == 0) || next > step.finest_level || !is_shallow(felt.sums, step.shallow, 0))
    return 0;
  if (step.collides != 0 &&
      !keeps_clear(step, end, word_of(swarm, row, record_radius), step_at(step, next))) {
    return 0;
  }
  for (int k = 0; k < size; ++k) word_of(swarm, row, record_motion + k) = end[k];
  return next + 1;
}

KYOHO_DEVICE void step_around_group(const Swarm& swarm, const FewBodyStep& step) {
  StepCounts counts;
  for_each_below(swarm.rows, [&](long long index) {
    const int row = static_cast<int>(index);
    const int depth = swarm.depths[row];
    if (depth > step.coarsest_level)
      counts.settle(swarm, row, take_step(swarm, step, row, depth - 1));
  });
  counts.add_to(*swarm.outcome);
}

}  // namespace kyoho::massless
