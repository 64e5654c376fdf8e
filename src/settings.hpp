#pragma once

#include <memory>
#include <string>

#include "devices/device.hpp"
#include "kyoho/options.hpp"

namespace kyoho {

/// Options, checked and completed from the environment and the defaults.
struct Settings {
  explicit Settings(const Options& options);

  DeviceOptions device;
  std::string devices;
  int verbose = 1;
  std::shared_ptr<Ranks> ranks;
};

/// The user's, from the options or else from KYOHO_KERNEL; empty if there is none.
std::string kernel_file(const Options& options);

/// KYOHO_DEVICE_LOOP. Unset, the integrator chooses.
std::optional<bool> device_loop_setting();

}  // namespace kyoho
