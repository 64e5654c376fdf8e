#pragma once

#include <fmt/core.h>

#include <optional>
#include <string>

#include "kyoho/options.hpp"
#include "kyoho/system.hpp"
#include "world.hpp"

namespace kyoho::program {

/// What `--softening` and `--G` give.
struct LawSettings {
  double softening = 0;
  std::optional<double> constant;

  /// Without --G, the file's own G serves, or else 1. Warns if --G contradicts the file.
  [[nodiscard]] ForceLaw for_file(const Particles& particles, const std::string& name) const {
    const std::optional<double> stated = particles.gravitational_constant();
    if (constant && stated && !are_same_units(*constant, *stated) && world().is_root()) {
      fmt::print(stderr, "kyoho: warning: {} states that G is {}, but --G {} is used\n",
                 name == "-" ? "the input" : name, *stated, *constant);
    }
    return {softening, constant.value_or(stated.value_or(1))};
  }
};

/// What `--precision` and `--devices` give.
struct GravitySettings {
  std::optional<Precision> precision;
  std::optional<std::string> devices;

  [[nodiscard]] Options options(Order order) const {
    Options options;
    options.order = order;
    options.precision = precision;
    options.devices = devices;
    options.ranks = world().ranks();
    if (!world().is_root()) options.verbose = 0;
    return options;
  }
};

}  // namespace kyoho::program
