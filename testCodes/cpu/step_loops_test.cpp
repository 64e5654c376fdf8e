// The host loop's predictor and corrector in each instruction set, against those in plain doubles.
#include <cstring>
#include <random>
#include <set>

#include "core/suite.hpp"
#include "integrator/integrator_state.hpp"
#include "integrator/step_block.hpp"

namespace kyoho::test {
namespace {

struct StepCase {
  Order order;
  Precision precision;
  bool has_nearest;
  bool has_field;
  int count;
};

struct Stepped {
  std::vector<double> numbers;
  std::vector<int> levels;
  int collapsed;
};

/// One step of made-up stars, whose forces miss the predicted ones by anything from rounding to
/// their whole size. So every branch of the step rule is taken.
Stepped step_with(const StepLoops& loops, const StepCase& step) {
  std::mt19937 random(step.count);
  const auto any = [&] { return std::uniform_real_distribution<double>(-1, 1)(random); };
  const auto small = [&](int bits) {
    return std::ldexp(1.5 + any() / 2, -1 - static_cast<int>(random() % bits));
  };
  const int order = static_cast<int>(step.order);
  constexpr std::uint64_t tick = ticks_per_cycle / 4;

  IntegratorState state;
  state.order = step.order;
  state.precision = step.precision;
  state.eta = order == 4 ? 0.01 : 0.2;
  state.max_step = 4;
  state.rules.regularise = step.has_nearest;
  state.scales.size = state.scales.dispersion2 = 1;
  state.scales.heaviest_pull = 0.1;
  state.sources.resize(2 * step.count);
  for (Source& source : state.sources) {
    source.mass = 0.1 * small(6);
    source.time = 1 - small(16);
    for (int k = 0; k < order; ++k) source.*source_motion[k] = {any(), any(), any()};
  }

  StepBlock block(step.order, false, loops);
  std::vector<int> rows(step.count);
  for (int i = 0; i < step.count; ++i) rows[i] = 2 * (step.count - i) - 1;
  block.fill(rows);
  loops.predict(state, block, 1, 0, step.count);

  block.has_nearest = step.has_nearest;
  for (int i = 0; i < step.count; ++i) {
    const Source& source = state.sources[rows[i]];
    const double miss = small(56);
    for (int k = 0; k < 3 * block.terms; ++k) {
      const int derivative = 2 + k / 3;
      double force = 0;
      for (int n = order - 1; n >= derivative; --n) {
        force =
            (source.*source_motion[n])[k % 3] + force * (1 - source.time) / (n + 1 - derivative);
      }
      block.force[k / 3][i][k % 3] = force + miss * any();
    }
    block.entries[i].level = i % 16 == 5 ? deepest_level : 2 + i % 7;
    block.potential[i] = -2 * small(3);
    block.nearest[i] = static_cast<int>(random() % state.size()) - 1;
    block.nearest_r2[i] = i % 4 == 3 ? small(120) : small(14);
    if (!step.has_field) continue;
    block.noise.push_back(small(50));
    block.field.push_back({{any(), any(), any()}, 0, small(50)});
    // The field's share of no force at all is not a number.
    if (i % 32 != 9) continue;
    block.field[i].force = {};
    block.force[0][i] = {};
  }

  Stepped stepped{{}, {}, loops.correct(state, block, tick, 1, 0, step.count)};
  const auto keep = [&](const Vec3& v) {
    stepped.numbers.insert(stepped.numbers.end(), v.begin(), v.end());
  };
  for (const Source& source : state.sources) {
    keep({source.mass, source.time, source.eps2});
    for (const auto derivative : source_motion) keep(source.*derivative);
  }
  for (int i = 0; i < step.count; ++i) {
    for (int k = 0; k < block.terms; ++k) keep(block.motion[k][i]);
    stepped.levels.push_back(block.entries[i].row == rows[i] ? block.entries[i].level : -1);
  }
  return stepped;
}

}  // namespace

TEST_CASE("every instruction set takes a Hermite step to the same bits") {
  const Order order = GENERATE(Order::fourth, Order::sixth, Order::eighth);
  const Precision precision = GENERATE(Precision::double_single, Precision::double_);
  const bool has_nearest = GENERATE(false, true);
  const bool has_field = GENERATE(false, true);
  std::vector<const StepLoops*> vector_loops;
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2")) vector_loops.push_back(&avx2_step_loops(order));
  if (__builtin_cpu_supports("avx512bw")) vector_loops.push_back(&avx512_step_loops(order));
#endif

  std::set<int> changes;
  // The last is large enough for its sources to be fetched ahead.
  for (const int count : {1, 2, 3, 4, 5, 6, 7, 8, 9, 1101}) {
    CAPTURE(order, precision, has_nearest, has_field, count);
    const StepCase step{order, precision, has_nearest, has_field, count};
    const Stepped plain = step_with(scalar_step_loops(order), step);
    for (int i = 0; i < count; ++i) changes.insert(plain.levels[i] - (2 + i % 7));
    if (count > 1000) CHECK(plain.collapsed < count);
    for (const StepLoops* loops : vector_loops) {
      const Stepped wide = step_with(*loops, step);
      CHECK(std::memcmp(wide.numbers.data(), plain.numbers.data(),
                        plain.numbers.size() * sizeof(double)) == 0);
      CHECK(wide.levels == plain.levels);
      CHECK(wide.collapsed == plain.collapsed);
    }
  }
  for (int change = -1; change <= 3; ++change) CHECK(changes.count(change) == 1);
}

}  // namespace kyoho::test
