// The physics of kernels/common, as the host loop compiles it for each order.
#pragma once

#include <array>
#include <cmath>
#include <type_traits>

#include "kyoho/kernel_contract.h"
#include "kyoho/options.hpp"
#include "kyoho/particles.hpp"

namespace kyoho {

template <int order>
struct Hermite {
  /// The derivatives of the acceleration, from the zeroth, that the force call returns.
  static constexpr int terms = order / 2;
  /// x, y, z of the position, then of each derivative that the predictor reads.
  using Motion = std::array<double, 3 * order>;

  using real = double;
  using wide = double;
#define KYOHO_ORDER order
#define KYOHO_FUNCTION __attribute__((always_inline)) static
#define KYOHO_REAL(c) (c)
#define KYOHO_WIDE(c) (c)
#define KYOHO_FMA(a, b, c) ((a) * (b) + (c))
#include "common/contact.h"
#include "common/corrector.h"
#include "common/encounter.h"
#include "common/fields.h"
#include "common/pair_law.h"
#include "common/predictor.h"
#include "common/step_rule.h"
#include "common/vectors.h"
#undef KYOHO_FMA
#undef KYOHO_WIDE
#undef KYOHO_REAL
#undef KYOHO_FUNCTION
#undef KYOHO_ORDER

  static Motion motion_of(const Source& source) {
    Motion motion;
    for (int k = 0; k < order; ++k) {
      for (int axis = 0; axis < 3; ++axis) motion[3 * k + axis] = (source.*source_motion[k])[axis];
    }
    return motion;
  }

  /// The position and its derivatives `dt` after the source's time: those that the force needs,
  /// unless another count is given.
  template <int count = terms>
  static std::array<Vec3, count> predict(const Source& source, double dt) {
    std::array<Vec3, count> motion;
    for (int axis = 0; axis < 3; ++axis) {
      std::array<double, order> series;
      for (int k = 0; k < order; ++k) series[k] = (source.*source_motion[k])[axis];
      for (int k = 0; k < count; ++k) {
        motion[k][axis] = kyoho_predict(series.data(), k, order - 1, dt);
      }
    }
    return motion;
  }
};

/// Calls `action` with the order as a constant.
template <class Action>
auto with_order(Order order, Action action) {
  if (order == Order::fourth) return action(std::integral_constant<int, 4>());
  if (order == Order::sixth) return action(std::integral_constant<int, 6>());
  return action(std::integral_constant<int, 8>());
}

}  // namespace kyoho
