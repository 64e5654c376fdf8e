#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "integrator/lanes/step_loops.hpp"
#include "integrator/schedule.hpp"
#include "kyoho/options.hpp"
#include "kyoho/particles.hpp"
#include "support/aligned_vector.hpp"
#include "support/threads.hpp"

namespace kyoho {

/// Why the forces on a block are summed.
enum class Purpose {
  look,   ///< changes nothing
  step,   ///< also finds neighbours, and renews the perturbers of the groups in the block
  start,  ///< the same for particles that have no step yet
};

/// The targets of one force call and what they feel. The arrays may be longer than `count`,
/// and those that `fill` sizes have room for `most_lanes` more.
struct StepBlock {
  /// The external fields' part of the force on one target.
  struct FieldForce {
    std::array<double, 12> force;
    double potential;
    double noise;  ///< what the error of the derivatives amounts to in the acceleration
  };

  StepBlock(Order order, bool massless) : StepBlock(order, massless, chosen_step_loops(order)) {}
  StepBlock(Order order, bool massless, const StepLoops& loops)
      : terms(static_cast<int>(order) / 2),
        is_massless(massless),
        scalar_loops_(&scalar_step_loops(order)),
        loops_(&loops) {}

  /// Takes the head of a schedule's queue, or all of it.
  void fill(const Schedule& schedule, int targets);
  void fill(const Schedule& schedule) { fill(schedule, schedule.size()); }
  void fill(const std::vector<int>& targets);

  /// Calls `work(loops, first, last)` for all the targets, on several threads if they are many.
  template <class Work>
  void share_out(const Work& work) const {
    const int threads = threads_for_block(count);
    if (threads == 1) return work(count < least_for_vectors ? *scalar_loops_ : *loops_, 0, count);
    in_parts((count + most_lanes - 1) / most_lanes, threads, [&](int begin, int end) {
      work(*loops_, begin * most_lanes, std::min(end * most_lanes, count));
    });
  }

  int terms;  ///< half the order
  bool is_massless;
  int count = 0;
  std::vector<Schedule::Entry> entries;
  std::vector<std::int32_t> rows;
  std::array<AlignedVector<Vec3>, 4> motion;  ///< predicted position and its derivatives
  std::array<AlignedVector<Vec3>, 4> force;   ///< acceleration and its derivatives
  AlignedVector<double> potential;            ///< of the particles alone
  std::vector<FieldForce> field;              ///< empty without fields
  std::vector<double> noise;  ///< in the acceleration, beside rounding; empty without groups

  /// The device loop names only the neighbours that the host holds. This stands for another that
  /// makes a hard pair with the target.
  static constexpr std::int32_t unnamed_hard_partner = -2;

  bool has_nearest = false;
  std::vector<std::int32_t> nearest;  ///< a row, or negative
  std::vector<double> nearest_r2;

  bool has_lists = false;
  std::vector<double> radius2;
  NeighbourLists lists;  ///< its ids are rows

 private:
  /// One or two targets are done sooner one at a time.
  static constexpr int least_for_vectors = 3;

  void resize(int targets);

  const StepLoops* scalar_loops_;
  const StepLoops* loops_;
};

}  // namespace kyoho
