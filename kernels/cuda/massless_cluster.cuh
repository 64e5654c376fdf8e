// Hermite steps of massless particles among point masses and built-in fields.
//
// A team of lanes has a few particles, so that a source is loaded once for them all, and shares out
// the sources in an order that depends on nothing but its size. A step that needs more than point
// masses, or a limit beside the criterion, is left to the host.
#pragma once

#include "cuda/loop_tile.cuh"
#include "cuda/massless_swarm.cuh"

namespace kyoho::massless {

using kernels::warp_size;

constexpr int point_size = point_words(order);
constexpr int team_in_float = particles_per_team(false);
constexpr int team_in_double = particles_per_team(true);

template <class V>
struct alignas(16) ClusterSource {
  using real = typename V::real;
  static constexpr int lows = V::is_split ? 3 : 0;
  static constexpr int cells = ((known + lows + 3) * sizeof(real) + 15) / 16;
  static_assert(cells <= most_source_cells(order));

  real motion[known + lows];  ///< and then the low words of the position
  real mass;
  real reach2;  ///< the host takes the steps that end within this squared distance
  real radius;
};

KYOHO_DEVICE int source_count(const ClusterStep& step) {
  return step.star_count + step.point_count;
}

/// Sets a point's words for a star of the device loop, as it was before any step at this clock.
template <class V>
KYOHO_DEVICE void predict_star(double* point, const ClusterStep& step, int slot) {
  constexpr int chunk_words = kernels::LoopWorker<V>::chunk_words;
  const int chunks = (step.slots_per_worker + loop::chunk_slots - 1) / loop::chunk_slots;
  const int place = slot % step.slots_per_worker;
  const long long chunk = 1LL * (slot / step.slots_per_worker) * chunks + place / loop::chunk_slots;
  kernels::StarWords<V> star{step.stars + chunk * chunk_words + place % loop::chunk_slots};
  if (star[loop::star_clock] == step.clock) star = star.before_step();
  point[point_pull] = star.number(loop::star_pull);
  point[point_span2] = star.number(loop::star_span2);
  point[point_radius] = star.number(loop::star_radius);
  star.predict(point + point_motion, step.clock, step.rules.tick_length);
  for (int k = 0; k < 3 && point[point_pull] == 0; ++k) point[point_motion + k] = V::nowhere;
}

template <class V>
KYOHO_DEVICE ClusterSource<V> narrowed(const double* point, const ClusterStep& step) {
  using real = typename V::real;
  const loop::Encounters& scales = step.rules.encounters;
  const double pull = point[point_pull];
  // A point without pull stands for a group, whose own is not known here.
  const double most_pull = greatest(pull > 0 ? pull : scales.heaviest_pull, scales.typical_pull);
  const double close = (point[point_span2] > 0 ? 1 : step.satellite_share) *
                       kernels::Scheme<order>::kyoho_close_distance(
                           most_pull, scales.close_per_pull, scales.least_close, scales.most_close);
  ClusterSource<V> source{};
  kernels::narrow<V>(point + point_motion, source.motion, source.motion + known);
  source.mass = static_cast<real>(pull);
  source.reach2 =
      static_cast<real>(kernels::margin_for_rounding *
                        greatest(close * close, point[point_span2] * cbrt(most_pull * most_pull)));
  source.radius = static_cast<real>(point[point_radius]);
  if constexpr (!V::is_double) {
    const real r2 = V::kyoho_dot(source.motion, source.motion);
    if (pull > 0 && V::kyoho_is_out_of_range(source.mass, r2))
      source.mass = hardware::float_from(~0U);
  }
  return source;
}

template <int precision>
KYOHO_DEVICE void predict_and_list(const ClusterArguments& in) {
  using V = kernels::Variant<order, precision>;
  const ClusterStep& step = in.step;
  for_each_below(source_count(step), [&](long long index) {
    const int j = static_cast<int>(index);
    double point[point_size];
    if (j < step.star_count) {
      predict_star<V>(point, step, j);
    } else {
      memcpy(point, in.points + (j - step.star_count) * point_size, sizeof point);
    }
    const ClusterSource<V> source = narrowed<V>(point, step);
    loop::Cell cells[ClusterSource<V>::cells];
    memcpy(cells, &source, sizeof cells);
    for (int c = 0; c < ClusterSource<V>::cells; ++c)
      in.sources[1LL * c * source_count(step) + j] = cells[c];
  });

  const Swarm& swarm = in.swarm;
  const int whole_warps = (swarm.rows + warp_size - 1) / warp_size * warp_size;
  for_each_below(whole_warps, [&](long long row) {
    const bool is_due = row < swarm.rows && swarm.depths[row] > step.coarsest_level;
    const unsigned lanes = hardware::ballot(is_due);
    if (lanes == 0) return;
    const int lane = kernels::lane_index();
    const int first = hardware::shuffle(
        lane == 0 ? hardware::atomic_add(&swarm.outcome->listed, hardware::popcount(lanes)) : 0, 0);
    if (is_due)
      swarm.due[first + hardware::popcount(lanes & ((1U << lane) - 1))] = static_cast<int>(row);
  });
}

/// What a particle feels of the sources.
template <class V>
struct ClusterSums {
  double sums[V::sum_count];
  typename V::real nearest_r2;
  typename V::real beyond_reach;  ///< the least of r² less a source's `reach2`
  unsigned flags;

  KYOHO_FUNCTION ClusterSums none() { return {{}, V::horizon2, V::horizon2, 0}; }

  KYOHO_DEVICE void add_lanes(int lanes) {
#pragma unroll 1
    for (int distance = lanes / 2; distance >= 1; distance /= 2) {
#pragma unroll
      for (double& sum : sums) sum += hardware::shuffle_xor(sum, distance);
      nearest_r2 = fmin(nearest_r2, hardware::shuffle_xor(nearest_r2, distance));
      beyond_reach = fmin(beyond_reach, hardware::shuffle_xor(beyond_reach, distance));
      flags |= hardware::shuffle_xor(flags, distance);
    }
  }
};

template <class V>
KYOHO_DEVICE ClusterSource<V> load_source(const loop::Cell* first, long long apart) {
  loop::Cell cells[ClusterSource<V>::cells];
#pragma unroll
  for (int c = 0; c < ClusterSource<V>::cells; ++c) cells[c] = first[c * apart];
  ClusterSource<V> source;
  memcpy(&source, cells, sizeof cells);
  return source;
}

/// A lane's copy of its team's particles.
template <class V, int count>
struct Team {
  using real = typename V::real;
  static constexpr int lows = ClusterSource<V>::lows;

  kernels::Target<V> targets[count];
  real radii[count];
  real steps[count];
  ClusterSums<V> felt[count];

  /// Each lane brings the particle of its place in a run of `count` lanes.
  KYOHO_DEVICE Team(const double* motion, real radius, real step) {
    kernels::Target<V> own{};
    kernels::narrow<V>(motion, own.motion, own.low);
#pragma unroll
    for (int p = 0; p < count; ++p) {
      const int from = kernels::lane_index() / count * count + p;
#pragma unroll
      for (int k = 0; k < known; ++k) targets[p].motion[k] = hardware::shuffle(own.motion[k], from);
#pragma unroll
      for (int k = 0; k < lows; ++k) targets[p].low[k] = hardware::shuffle(own.low[k], from);
      radii[p] = hardware::shuffle(radius, from);
      steps[p] = hardware::shuffle(step, from);
      felt[p] = ClusterSums<V>::none();
    }
  }

  template <bool collides>
  KYOHO_DEVICE void add_source(real (*sums)[V::sum_count], const ClusterSource<V>& source,
                               real eps2) {
    kernels::PredictedSource<V> place{};
#pragma unroll
    for (int k = 0; k < known; ++k) place.body.motion[k] = source.motion[k];
#pragma unroll
    for (int k = 0; k < lows; ++k) place.detail.low[k] = source.motion[known + k];
#pragma unroll
    for (int p = 0; p < count; ++p) {
      const kernels::Separation<V> pair(place, targets[p]);
      V::kyoho_add_pair(sums[p], pair.motion, source.mass, kernels::inverse_root(pair.r2 + eps2));
      felt[p].nearest_r2 = fmin(felt[p].nearest_r2, pair.r2);
      felt[p].beyond_reach = fmin(felt[p].beyond_reach, pair.r2 - source.reach2);
      const real both = radii[p] + source.radius;
      const real speed2 = V::kyoho_dot(pair.motion + 3, pair.motion + 3);
      if (collides && both > 0 && pair.r2 < kernels::contact_r2(both, steps[p], speed2))
        felt[p].flags |= kernels::contact_flags(pair, source.mass, both, steps[p]);
    }
  }

  /// Adds every `stride`-th source from `first` on, in runs that are short enough for floats.
  template <bool collides>
  KYOHO_DEVICE void add_sources(const ClusterArguments& in, int first, int stride) {
    const int sources = source_count(in.step);
    const auto eps2 = static_cast<real>(in.step.rules.eps2);
    if (first >= sources) return;
    ClusterSource<V> next = load_source<V>(in.sources + first, sources);
#pragma unroll 1
    for (; first < sources; first += V::tile_sources * stride) {
      const int end = least(first + V::tile_sources * stride, sources);
      real run[count][V::sum_count] = {};
#pragma unroll(V::is_double || collides ? 1 : 2)
      for (int j = first; j < end; j += stride) {
        const ClusterSource<V> source = next;
        next = load_source<V>(in.sources + least(j + stride, sources - 1), sources);
        add_source<collides>(run, source, eps2);
      }
#pragma unroll
      for (int p = 0; p < count; ++p) {
#pragma unroll
        for (int k = 0; k < V::sum_count; ++k) felt[p].sums[k] += run[p][k];
      }
    }
  }

  /// Those of the particle that this lane brought, from all the team's lanes.
  KYOHO_DEVICE ClusterSums<V> own_sums(int lanes) {
    ClusterSums<V> own = ClusterSums<V>::none();
#pragma unroll
    for (int p = 0; p < count; ++p) {
      felt[p].add_lanes(lanes);
      // A test for equality would become an index, and move all the sums out of the registers.
      if (kernels::lane_index() % count >= p) own = felt[p];
    }
    return own;
  }
};

/// It is a call, so that its registers are not counted in runs without a field.
__device__ __noinline__ inline bool add_fields(double* force, const double* motion,
                                               const loop::Rules& rules) {
  double potential = 0;
#pragma unroll 1
  for (int k = 0; k < rules.field_count; ++k) {
    potential += kernels::Scheme<order>::kyoho_add_field(force, motion, rules.fields[k].kind,
                                                         rules.fields[k].numbers);
  }
  return potential - potential == 0;
}

/// Returns the depth of the next step, or 0 if this one is left to the host.
template <class V>
KYOHO_DEVICE int finish_step(const Swarm& swarm, const ClusterStep& step, int row, int depth,
                             double h, const ClusterSums<V>& felt) {
  const loop::Rules& rules = step.rules;
  if (!(felt.beyond_reach >= 0)) return 0;
  if (step.shallow > 0 && felt.sums[0] > 0 &&
      !is_shallow(felt.sums, step.shallow, step.least_energy))
    return 0;
  double begin[size];
  load_motion(begin, swarm, row);
  double field[known] = {};
  if (rules.field_count > 0) {
    double motion[known];
    predict(motion, begin, h);
    if (!add_fields(field, motion, rules)) return 0;
  }

  double end[size];
  double taylor[size];
  double all = felt.sums[0];
  for (int k = 0; k < known; ++k) all += end[6 + k] = felt.sums[1 + k] + field[k];
  Unfused::kyoho_correct(end, begin, h);
  Unfused::kyoho_interpolate(taylor, begin, end, h);
  Unfused::kyoho_complete_derivatives(end, taylor, h);
  if (rules.field_count > 0) Unfused::kyoho_discount_field(taylor, field);
  const auto rule = Unfused::kyoho_make_step_rule(rules.eta, rules.precision, rules.total_pull);
  const int next = greatest(depth + Unfused::kyoho_halvings(&rule, taylor, end, 0, -felt.sums[0],
                                                            felt.nearest_r2 + rules.eps2, 0),
                            step.coarsest_level + 1);
  const unsigned may_touch = next < depth ? loop::flag_later_contact : loop::flag_contact;
  const double farthest = fmax(fmax(fabs(end[0]), fabs(end[1])), fabs(end[2]));
  if (!(all - all == 0) || next >= depth_count || (felt.flags & may_touch) != 0 ||
      !(farthest < step.farthest)) {
    return 0;
  }
  for (int k = 0; k < size; ++k) word_of(swarm, row, record_motion + k) = end[k];
  return next;
}

template <int precision>
KYOHO_DEVICE void step_among_points(const ClusterArguments& in) {
  using V = kernels::Variant<order, precision>;
  using real = typename V::real;
  const Swarm& swarm = in.swarm;
  const loop::Rules& rules = in.step.rules;
  constexpr int team_size = V::is_double ? team_in_double : team_in_float;
  const int lanes = 1 << in.lane_bits;
  const int lane = kernels::lane_index() & (lanes - 1);
  const int place = (kernels::thread_in_grid() >> in.lane_bits) * team_size + lane % team_size;
  StepCounts counts;
  // The lanes past the last particle of a warp go through its sums, for the sake of the shuffles.
  if ((kernels::warp_in_grid() * warp_size >> in.lane_bits) * team_size < in.count) {
    const int row = swarm.due[in.first + least(place, in.count - 1)];
    const int depth = swarm.depths[row];
    const double h =
        static_cast<double>(loop::Word{2} << loop::tick_bits >> depth) * rules.tick_length;
    double begin[size];
    double motion[known];
    load_motion(begin, swarm, row);
    predict(motion, begin, h);
    Team<V, team_size> team(motion, static_cast<real>(word_of(swarm, row, record_radius)),
                            static_cast<real>(h));
    rules.encounters.widest_radius > 0 ? team.template add_sources<true>(in, lane, lanes)
                                       : team.template add_sources<false>(in, lane, lanes);
    const ClusterSums<V> felt = team.own_sums(lanes);
    if (lane < team_size && place < in.count)
      counts.settle(swarm, row, finish_step(swarm, in.step, row, depth, h, felt));
  }
  counts.add_to(*swarm.outcome);
}

}  // namespace kyoho::massless
