// One thread block of the device loop: its stars in device memory, and its shared memory.
#pragma once

#include "cuda/loop_contract.hpp"
#include "cuda/pair.cuh"
#include "cuda/tagged.cuh"
#include "cuda/warp.cuh"

namespace kyoho::kernels {

template <int order>
struct Scheme {
#include "common/contact.h"
#include "common/corrector.h"
#include "common/encounter.h"
#include "common/fields.h"
#include "common/step_rule.h"
};

/// A target as it travels between workers.
template <class V>
struct alignas(V::is_double ? 8 : 16) LoopTarget {
  using real = typename V::real;
  static constexpr int lows = V::is_split ? 3 : 0;
  static constexpr int cells = ((V::motion_size + lows + 2) * sizeof(real) + sizeof(int) + 7) / 8;

  real motion[V::motion_size + lows];  ///< and then the low words of the position
  real pull;
  /// A binary's `loop::star_span2`, or else minus the radius. A binary is handed over long before
  /// anything could touch it.
  real size;
  unsigned depth_and_slot;

  KYOHO_DEVICE real span2() const { return greatest<real>(size, 0); }
  KYOHO_DEVICE real radius() const { return greatest<real>(-size, 0); }
  KYOHO_DEVICE int slot() const { return static_cast<int>(depth_and_slot & loop::no_slot); }
  /// Its step, as a share of twice the largest.
  KYOHO_DEVICE real step() const {
    return hardware::float_from((127 - (depth_and_slot >> loop::slot_bits)) << 23);
  }
};

template <class V>
struct LoopShape {
  static constexpr int threads = launch::many_threads * V::blocks_per_multi;
  static constexpr int warps = threads / warp_size;
  /// The most targets in one pass over the sources.
  static constexpr int pass_targets = threads * V::targets_per_lane;
  /// A worker's sums on a target, and last the word about its nearest source.
  static constexpr int partial_cells = V::is_double ? V::sum_count + 1 : V::sum_count / 2 + 1;
  /// A small block keeps its sums in shared memory.
  static constexpr int few = 32;

  /// A chunk's words lie field by field. The record that crosses the bus comes first.
  static constexpr int record_words = loop::star_motion + 3 * V::order;
  static constexpr int undo = record_words;  ///< the record before its last step
  static constexpr int mark = 2 * record_words;
  static constexpr int closest = mark + 1;
  static constexpr int sums = closest + 1;
  static constexpr int sum_words = loop::answer_sums + V::sum_count;
  static constexpr int words_per_slot = sums + sum_words;
};

/// What the workers agree on at the start of a round.
struct AgreedRound {
  Word clock;
  int block_targets;
  int targets;
  int own_targets;
  bool is_last;
  bool has_marks;
  bool is_late;
};

/// What tells, in the pairs' own arithmetic, that a source may matter to the host.
template <class V>
struct Watch {
  typename V::real eps2;
  typename V::real hard_per_pull;
  typename V::real heaviest_pull;
  typename V::real heaviest_pull_2_3;
  typename V::real least_r2;
  typename V::real widest_radius;
  typename V::real two_cycles;
};

/// What one thread keeps of a launch.
struct Progress {
  Word clock_before;
  long long deadline;
  long long blocks;
  long long steps;
};

template <class V>
struct alignas(16) LoopMemory {
  using Shape = LoopShape<V>;
  using Rule = typename Scheme<V::order>::kyoho_step_rule;

  loop::System system;
  Rule usual_rule;
  Rule strict_rule;
  Watch<V> watch;
  AgreedRound round;
  Progress progress;
  int handed;
  unsigned warp_headers[Shape::warps];
  int first_targets[loop::most_workers];  ///< of each worker, in the round
  unsigned short origins[Shape::pass_targets];
  double sums[Shape::few][Shape::sum_words];
  union {
    LoopTarget<V> targets[Shape::pass_targets];
    struct {
      /// The padding spreads the fields over the banks.
      typename V::real sums[V::sum_count][Shape::pass_targets + 4];
      unsigned near[Shape::pass_targets];
    } rows;
  };
  // The tile follows: the bodies, and in double-single their low words. Each has room for an empty
  // source after the last.
};

/// A star's words, or from `Shape::undo` on those of its copy from before its last step.
template <class V>
struct StarWords {
  Word* first;

  KYOHO_DEVICE Word& operator[](int field) const { return first[field * loop::chunk_slots]; }
  KYOHO_DEVICE double number(int field) const { return hardware::double_from((*this)[field]); }
  KYOHO_DEVICE unsigned depth() const { return static_cast<unsigned>((*this)[loop::star_depth]); }
  KYOHO_DEVICE StarWords before_step() const { return {&(*this)[LoopShape<V>::undo]}; }

  /// Sets the position and the derivatives that a force needs.
  KYOHO_DEVICE void predict(double* motion, Word clock, double tick_length) const {
    const double dt = static_cast<double>(clock - (*this)[loop::star_clock]) * tick_length;
#pragma unroll
    for (int axis = 0; axis < 3; ++axis) {
      double series[V::order];
#pragma unroll
      for (int k = 0; k < V::order; ++k) series[k] = number(loop::star_motion + 3 * k + axis);
#pragma unroll
      for (int k = 0; k < V::order / 2; ++k) {
        motion[3 * k + axis] = kyoho_predict(series, k, V::order - 1, dt);
      }
    }
  }
};

template <class V>
struct LoopWorker {
  using Shape = LoopShape<V>;
  static constexpr int chunk_words = loop::chunk_slots * Shape::words_per_slot;

  LoopMemory<V>& shared;
  const loop::System& system;
  int index;
  int warp;  ///< The shuffle shows the compiler that a branch on this never splits a warp.
  int slots;
  Word* words;

  KYOHO_DEVICE LoopWorker(LoopMemory<V>& memory, int worker)
      : shared(memory),
        system(memory.system),
        index(worker),
        warp(hardware::shuffle(warp_in_block(), 0)),
        slots(system.slots_per_worker),
        words(hardware::as_global(system.stars +
                                  static_cast<std::size_t>(worker) * chunk_words *
                                      ((slots + loop::chunk_slots - 1) / loop::chunk_slots))) {}

  KYOHO_DEVICE int slot_of(int star) const { return index * slots + star; }

  KYOHO_DEVICE StarWords<V> star(unsigned k) const {
    return {words + (k / loop::chunk_slots * chunk_words + k % loop::chunk_slots)};
  }

  /// The star as the command asks to see it.
  KYOHO_DEVICE StarWords<V> source(int k) const {
    const loop::Command& command = system.command;
    const StarWords<V> now = star(k);
    return command.before_block != 0 && now[loop::star_clock] == command.clock ? now.before_step()
                                                                               : now;
  }

  /// Those of the star of this rank in the block, laid out as an answer to the host. A block of
  /// several rounds may outlast the launch.
  KYOHO_DEVICE double* sums(unsigned rank, bool is_only_round) const {
    if (is_only_round && rank < Shape::few) return shared.sums[rank];
    const unsigned place = rank % loop::chunk_slots;
    return reinterpret_cast<double*>(&star(rank - place)[Shape::sums]) + place * Shape::sum_words;
  }

  KYOHO_DEVICE Body<V>* bodies() const { return reinterpret_cast<Body<V>*>(&shared + 1); }
  KYOHO_DEVICE Detail<V>* details() const {
    return reinterpret_cast<Detail<V>*>(bodies() + system.tile_capacity + 1);
  }
};

}  // namespace kyoho::kernels
