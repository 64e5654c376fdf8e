// A worker's stars as sources, predicted into shared memory a tile at a time.
#pragma once

#include "cuda/loop_exchange.cuh"

namespace kyoho::kernels {

template <class V>
struct LoopTile {
  using real = typename V::real;

  const LoopWorker<V>& worker;
  Word clock = 0;
  int first = -1;  ///< the star at its start; -1 until it is filled

  KYOHO_DEVICE int size() const { return least(worker.system.tile_capacity, worker.slots - first); }

  KYOHO_DEVICE void fill(int first_star) {
    first = first_star;
    const Body<V> empty{{V::nowhere, V::nowhere, V::nowhere}, 0};
#pragma unroll 1
    for (int j = thread_in_block(); j <= size(); j += LoopShape<V>::threads) {
      const StarWords<V> star = worker.source(first + least(j, size() - 1));
      double motion[V::motion_size];
      star.predict(motion, clock, worker.system.rules.tick_length);
      Body<V> body;
      Detail<V> detail{};
      narrow<V>(motion, body.motion, detail.low);
      const double pull = star.number(loop::star_pull);
      body.mass = static_cast<real>(pull);
      if constexpr (!V::is_double) {
        const real r2 = V::kyoho_dot(body.motion, body.motion);
        if (V::kyoho_is_out_of_range(body.mass, r2)) body.mass = hardware::float_from(~0U);
      }
      worker.bodies()[j] = pull == 0 || j == size() ? empty : body;
      if constexpr (V::is_split) worker.details()[j] = detail;
    }
  }

  /// Calls `work()` with each tile in place. The first is there already.
  template <class Work>
  KYOHO_DEVICE void for_each(const Work& work) {
#pragma unroll 1
    for (;;) {
      work();
      __syncthreads();
      if (first + size() == worker.slots) return;
      fill(first + size());
      __syncthreads();
    }
  }

  KYOHO_DEVICE PredictedSource<V> source(int j) const {
    return {worker.bodies()[j], V::is_split ? worker.details()[j] : Detail<V>{}, 0};
  }

  /// Where a target is among these sources, if at all.
  KYOHO_DEVICE int place_of(const LoopTarget<V>& target) const {
    return target.slot() - worker.slot_of(first);
  }
};

template <class V>
KYOHO_DEVICE Target<V> unpacked(const LoopTarget<V>& packed, const LoopWorker<V>& worker) {
  Target<V> target{};
#pragma unroll
  for (int k = 0; k < V::motion_size; ++k) target.motion[k] = packed.motion[k];
#pragma unroll
  for (int k = 0; k < LoopTarget<V>::lows; ++k) target.low[k] = packed.motion[V::motion_size + k];
  target.eps2 = worker.shared.watch.eps2;
  return target;
}

/// The host's tests are in double, so a pair that is this near to passing one is left to it.
inline constexpr float margin_for_rounding = 1.001F;

/// Beyond this squared distance, two spheres with this squared relative speed get no
/// `contact_flags`.
template <class real>
KYOHO_DEVICE real contact_r2(real radii, real step, real speed2) {
  return 8 * radii * radii + 32 * step * step * speed2;
}

/// A source with this pull and this squared speed relative to a target cannot be close to it, hard
/// with it or touch it soon, beyond this squared distance.
template <class V>
KYOHO_DEVICE typename V::real watched_r2(const Watch<V>& watch, const LoopTarget<V>& target,
                                         typename V::real pull, typename V::real speed2) {
  using real = typename V::real;
  const real hard = (target.pull + pull) * watch.hard_per_pull;
  real r2 =
      greatest(greatest(hard * hard, watch.least_r2), target.span2() * watch.heaviest_pull_2_3);
  if (watch.widest_radius > 0) {
    const real radii = target.radius() + watch.widest_radius;
    const real step = target.step() * watch.two_cycles;
    r2 = greatest(r2, contact_r2(radii, step, speed2));
  }
  return margin_for_rounding * r2;
}

/// For any source. Of two stars that may touch, it is the faster that finds the other.
template <class V>
KYOHO_DEVICE typename V::real watched_r2(const Watch<V>& watch, const LoopTarget<V>& target) {
  return watched_r2(watch, target, watch.heaviest_pull,
                    2 * V::kyoho_dot(target.motion + 3, target.motion + 3));
}

template <class V>
KYOHO_DEVICE typename V::real watched_r2(const Watch<V>& watch, const LoopTarget<V>& target,
                                         const Body<V>& source) {
  typename V::real velocity[3];
#pragma unroll
  for (int axis = 0; axis < 3; ++axis)
    velocity[axis] = source.motion[3 + axis] - target.motion[3 + axis];
  return watched_r2(watch, target, source.mass, V::kyoho_dot(velocity, velocity));
}

/// The tide of the other stars is left out of the pair's acceleration. The flags allow for that by
/// looking twice as far ahead as the next step can reach.
template <class V>
KYOHO_DEVICE unsigned contact_flags(const Separation<V>& pair, double pull, double radii,
                                    double step) {
  const double distance = sqrt(static_cast<double>(pair.r2));
  const double rate = V::kyoho_dot(pair.motion, pair.motion + 3) / distance;
  const double clear = distance < 2 * radii ? 0
                                            : Scheme<V::order>::kyoho_time_to_contact(
                                                  distance - radii, rate, pull / pair.r2);
  return (clear < 2 * step ? loop::flag_contact : 0U) |
         (clear < 4 * step ? loop::flag_later_contact : 0U);
}

/// The `loop::Flags` that a source gives a target.
template <class V>
KYOHO_DEVICE unsigned flags_of_pair(const LoopWorker<V>& worker, const LoopTarget<V>& target,
                                    StarWords<V> star, const Separation<V>& pair) {
  using S = Scheme<V::order>;
  const loop::Encounters& scales = worker.system.rules.encounters;
  const loop::Task task = worker.system.command.task;
  const double least_r2 = pair.r2 * (1 / margin_for_rounding);
  const double pull = star.number(loop::star_pull) + target.pull;
  const double span2 = task == loop::Task::show ? star.number(loop::star_span2) : target.span2();
  const double close =
      S::kyoho_close_distance(pull, scales.close_per_pull, scales.least_close, scales.most_close);
  bool is_close = least_r2 < close * close ||
                  S::kyoho_perturbs(least_r2, span2 * sqrt(span2), star.number(loop::star_pull),
                                    scales.typical_pull);
  is_close |= task == loop::Task::hold && least_r2 < worker.system.command.reach2;
  unsigned flags =
      S::kyoho_is_hard_pair(pair.r2, pull, scales.hard_per_pull) ? loop::flag_hard : 0U;
  if (scales.widest_radius > 0) {
    flags |= contact_flags(pair, pull, target.radius() + star.number(loop::star_radius),
                           target.step() * worker.shared.watch.two_cycles);
    // A star of the device's own is judged once its next step is known.
    is_close |= task != loop::Task::step && (flags & loop::flag_later_contact) != 0;
  }
  return flags | (is_close ? loop::flag_close : 0U);
}

/// Marks the sources that are close to a target, and returns `PartialSums::near` of those that are
/// watched.
template <class V>
KYOHO_DEVICE unsigned inspect(const LoopTile<V>& tile, const LoopTarget<V>& packed, int begin,
                              int end, int stride) {
  const LoopWorker<V>& worker = tile.worker;
  unsigned near = PartialSums<V>().near;
  if (worker.system.command.task == loop::Task::look) return near;
  const Target<V> target = unpacked(packed, worker);
#pragma unroll 1
  for (int j = begin; j < end; j += stride) {
    const PredictedSource<V> source = tile.source(j);
    const Separation<V> pair(source, target);
    if (j == tile.place_of(packed) || source.body.mass == 0) continue;
    if (!(pair.r2 < watched_r2(worker.shared.watch, packed, source.body))) continue;
    const StarWords<V> star = worker.star(tile.first + j);
    const unsigned flags = flags_of_pair(worker, packed, star, pair);
    near = PartialSums<V>::nearer(near, PartialSums<V>::near_at(pair.r2 + target.eps2) | flags);
    if ((flags & loop::flag_close) != 0 && star.depth() != 0) star[LoopShape<V>::mark] = 1;
  }
  return near;
}

}  // namespace kyoho::kernels
