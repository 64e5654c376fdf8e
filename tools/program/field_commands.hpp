#pragma once

#include <optional>
#include <string>
#include <utility>

#include "gravity_settings.hpp"
#include "kyoho/io.hpp"
#include "kyoho/system.hpp"

namespace kyoho::program {

struct FieldSettings {
  std::string file;
  ReadSettings reading;
  LawSettings law;
  GravitySettings gravity;

  /// `otherwise` serves if neither --precision nor the environment gives one.
  [[nodiscard]] Options options(Order order, Precision otherwise) const;
};

void warn_of_coincidence(const std::optional<std::pair<int, int>>& rows,
                         const Particles& particles);

/// `kyoho energy`
int print_energy(const FieldSettings& settings);
/// `kyoho forces`
int print_forces(const FieldSettings& settings);

}  // namespace kyoho::program
