// The device loop of one order and precision, KYOHO_ONLY_ORDER and KYOHO_ONLY_PRECISION.
//
// A block step is one round of forces, or several if a worker has many stars in it. Stars are
// corrected after the last, so a launch may end between rounds.

#include "cuda/loop_correct.cuh"
#include "cuda/loop_forces.cuh"
#include "cuda/loop_records.cuh"

namespace kyoho::kernels {

template <class V>
KYOHO_DEVICE void load_system(LoopMemory<V>& memory, const loop::LoopArguments& in) {
  using S = Scheme<V::order>;
  const auto* from =
      reinterpret_cast<const Word*>(in.systems != nullptr ? in.systems + blockIdx.x : &in.system);
#pragma unroll 1
  for (unsigned k = threadIdx.x; k < sizeof(loop::System) / sizeof(Word); k += blockDim.x) {
    reinterpret_cast<Word*>(&memory.system)[k] = from[k];
  }
  __syncthreads();
  if (thread_in_block() != 0) return;
  const loop::Rules& rules = memory.system.rules;
  memory.usual_rule = S::kyoho_make_step_rule(rules.eta, rules.precision, rules.total_pull);
  memory.strict_rule =
      S::kyoho_make_step_rule(S::kyoho_strict_eta(rules.eta), rules.precision, rules.total_pull);
  using real = typename V::real;
  const loop::Encounters& scales = rules.encounters;
  memory.watch = {static_cast<real>(rules.eps2),
                  static_cast<real>(scales.hard_per_pull),
                  static_cast<real>(scales.heaviest_pull),
                  static_cast<real>(scales.heaviest_pull_2_3),
                  static_cast<real>(greatest(scales.least_close * scales.least_close,
                                             memory.system.command.reach2)),
                  static_cast<real>(scales.widest_radius),
                  static_cast<real>(rules.tick_length * (Word{2} << loop::tick_bits))};
  memory.handed = 0;
}

/// The workers take the host's probes in turn.
template <class V>
KYOHO_DEVICE std::size_t probe_of(const LoopWorker<V>& worker, int rank) {
  return static_cast<std::size_t>(rank) * worker.system.workers + worker.index;
}

template <class V>
KYOHO_DEVICE void offer_probes(const LoopWorker<V>& worker, int first, int end, unsigned tag) {
#pragma unroll 1
  for (int rank = first + thread_in_block(); rank < end; rank += LoopShape<V>::threads) {
    const double* probe =
        worker.system.probes + probe_of(worker, rank) * (loop::probe_motion + V::motion_size);
    offer_target(worker, rank - first, tag, probe + loop::probe_motion,
                 {probe[loop::probe_pull], probe[loop::probe_span2], probe[loop::probe_radius],
                  static_cast<unsigned>(probe[loop::probe_slot]),
                  static_cast<unsigned>(probe[loop::probe_depth])});
  }
}

/// They are offered before anyone knows that they are the next to step.
template <class V>
KYOHO_DEVICE void offer_stars(const LoopWorker<V>& worker, const DueStars<V>& due, Word clock,
                              int first, int end, unsigned tag) {
  due.for_each(worker, [&](int index, int rank) {
    if (rank < first || rank >= end) return;
    const StarWords<V> star = worker.star(index);
    double motion[V::motion_size];
    star.predict(motion, next_clock(clock, due.header.depth()), worker.system.rules.tick_length);
    offer_target(worker, rank - first, tag, motion,
                 {star.number(loop::star_pull), star.number(loop::star_span2),
                  star.number(loop::star_radius), static_cast<unsigned>(worker.slot_of(index)),
                  star.depth()});
  });
}

/// Takes block steps or answers probes, and writes the report but for the stars handed over.
template <class V>
KYOHO_DEVICE void run_rounds(const LoopWorker<V>& worker) {
  using Shape = LoopShape<V>;
  const loop::System& system = worker.system;
  const loop::Command& command = system.command;
  const bool steps = command.task == loop::Task::step;
  const bool keeps_count = thread_in_block() == 0;
  Progress& progress = worker.shared.progress;
  if (keeps_count) progress = {command.clock, hardware::cycles() + command.cycles, 0, 0};

  LoopTile<V> tile{worker};
  Word clock = command.clock;
  int round = command.first_round;
  unsigned tag = command.tag;
  const int probes = (command.probe_count - worker.index + system.workers - 1) / system.workers;
  DueStars<V> due{DueCount::of(1, probes, false), 1, -1};
#pragma unroll 1
  for (;; ++tag) {
    const bool is_first = tag == command.tag;
    if (steps && (is_first || round == 0)) {
      due = DueStars<V>::after(clock, worker);
    } else {
      __syncthreads();
    }
    const int first = round * system.round_share;
    const int end = least(first + system.round_share, due.header.count());
    steps ? offer_stars(worker, due, clock, first, end, tag)
          : offer_probes(worker, first, end, tag);
    // The last warp is the least likely to have had stars to offer.
    if (worker.warp == Shape::warps - 1) {
      const bool is_late = steps && !is_first && hardware::cycles() > progress.deadline;
      const DueCount own{due.header.bits | (hardware::ballot(is_late) != 0 ? DueCount::late : 0)};
      system.workers <= warp_size
          ? agree_on_round<1>(worker, own, clock, round, tag)
          : agree_on_round<loop::most_workers / warp_size>(worker, own, clock, round, tag);
    }
    __syncthreads();

    const AgreedRound now = worker.shared.round;
    const bool is_past = static_cast<long long>(now.clock - command.end) > 0;
    if (now.targets == 0 || now.is_late || (steps && round == 0 && (now.has_marks || is_past))) {
      break;
    }
    const bool is_only_round = round == 0 && now.is_last;
    tile.clock = steps ? now.clock : clock;
    sum_round(tile, now.targets, tag);
    receive_partials(worker, now.own_targets, tag, [&](int k) {
      const int rank = first + k;
      return steps ? worker.sums(rank, is_only_round)
                   : system.answers + probe_of(worker, rank) * Shape::sum_words;
    });
    ++round;
    if (!now.is_last) continue;
    round = 0;
    __syncthreads();
    if (!steps) break;

    if (due.header.count_from(least_depth_at(now.clock)) > 0) {
      due.for_each(worker, [&](int star, int rank) {
        correct_star(worker, star, worker.sums(rank, is_only_round), now.clock);
      });
    }
    if (keeps_count) {
      progress.clock_before = clock;
      ++progress.blocks;
      progress.steps += now.block_targets;
    }
    clock = now.clock;
    tile.first = -1;
  }

  if (round == 0) hand_over_stars(worker, steps || command.before_block != 0, clock);
  if (!keeps_count || worker.index != 0) return;
  loop::Report& report = *system.report;
  report.clock = clock;
  report.clock_before = progress.clock_before;
  // Without stars, it has no part in the block that ends the cycle either.
  report.next_clock = worker.shared.round.clock + (worker.shared.round.block_targets == 0 ? 1 : 0);
  report.blocks = progress.blocks;
  report.steps = progress.steps;
  report.round = round;
  report.tag = tag + 1;
}

template <class V>
KYOHO_DEVICE void run_loop(const loop::LoopArguments& in) {
  auto& memory = *static_cast<LoopMemory<V>*>(hardware::dynamic_shared_memory());
  load_system(memory, in);
  const LoopWorker<V> worker(memory, in.systems != nullptr ? 0 : static_cast<int>(blockIdx.x));
  take_in_stars(worker);
  __syncthreads();
  if (worker.system.command.task == loop::Task::fetch) return copy_out_stars(worker);
  run_rounds(worker);
  __syncthreads();
  if (thread_in_block() == 0) worker.system.report->handed[worker.index] = memory.handed;
}

}  // namespace kyoho::kernels

using LoopVariant = kyoho::kernels::Variant<KYOHO_ONLY_ORDER, KYOHO_ONLY_PRECISION>;
using LoopVariantShape = kyoho::kernels::LoopShape<LoopVariant>;

#define KYOHO_PASTED(name, order, precision) kyoho_##name##_##order##_##precision
#define KYOHO_NAMED(name, order, precision) KYOHO_PASTED(name, order, precision)

extern "C" __global__ void __launch_bounds__(LoopVariantShape::threads, 1)
    KYOHO_NAMED(loop, KYOHO_ONLY_ORDER,
                KYOHO_ONLY_PRECISION)(const __grid_constant__ kyoho::loop::LoopArguments in) {
  kyoho::kernels::run_loop<LoopVariant>(in);
}

extern "C" __global__ void KYOHO_NAMED(describe_loop, KYOHO_ONLY_ORDER,
                                       KYOHO_ONLY_PRECISION)(const kyoho::loop::SizesArguments in) {
  using namespace kyoho::kernels;
  using V = LoopVariant;
  *in.description = {LoopShape<V>::threads,
                     sizeof(LoopMemory<V>),
                     sizeof(Body<V>) + (V::is_split ? sizeof(Detail<V>) : 0),
                     LoopShape<V>::words_per_slot,
                     LoopTarget<V>::cells,
                     LoopShape<V>::partial_cells};
}
