#pragma once

#include <memory>
#include <optional>

#include "devices/device_choice.hpp"
#include "devices/loop_device.hpp"
#include "devices/massless_device.hpp"
#include "integrator/integrator_state.hpp"

namespace kyoho {

/// Whether a run takes the device loop, and on which GPU. It goes by the settings and the number of
/// stars, so that a run takes the same loop wherever it is resumed on the same machine.
class LoopChoice {
 public:
  explicit LoopChoice(const Options& options);

  /// Others like it share the GPU.
  void expect_company() { has_company_ = true; }

  /// Whether the setting asks for the device loop even where it does not pay.
  [[nodiscard]] bool is_forced() const { return setting_ == true; }

  /// Null if the host loop is to take these `stars` massive rows.
  [[nodiscard]] std::unique_ptr<LoopDevice> open(const IntegratorState& state, int stars,
                                                 Precision arithmetic) const;

  /// Whether the kernels have all the forces of the run.
  [[nodiscard]] static bool has_built_in_physics(const IntegratorState& state);

  /// Whether there is a GPU, and it is worth opening for so many massless particles in a run of so
  /// many steps.
  [[nodiscard]] bool pays_for_massless(int particles, double steps) const;
  [[nodiscard]] std::unique_ptr<MasslessDevice> open_massless(const IntegratorState& state) const;

 private:
  [[nodiscard]] bool pays(const IntegratorState& state, int stars) const;

  std::optional<bool> setting_;  ///< KYOHO_DEVICE_LOOP
  DeviceChoice choice_;          ///< without devices if the loop cannot be used
  bool has_company_ = false;
};

}  // namespace kyoho
