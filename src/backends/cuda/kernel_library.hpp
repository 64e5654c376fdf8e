#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <type_traits>

#include "backends/cuda/buffer.hpp"
#include "cuda/launch_contract.hpp"
#include "devices/device.hpp"

namespace kyoho::cuda {

/// Such as "kyoho_forces_4_1".
std::string kernel_name(const std::string& job, Order order, Precision precision);
Module load_embedded_module(const void* image);

/// Runs a kernel that only fills in the `description` of its arguments.
template <class Arguments>
auto run_describe(Gpu& gpu, Function kernel) {
  using Sizes = std::remove_pointer_t<decltype(Arguments::description)>;
  const Stream stream(gpu);
  CudaBuffer buffer(stream, CudaBuffer::Place::host);
  buffer.reserve(sizeof(Sizes));
  auto* description = buffer.as<Sizes>();
  *description = {};
  stream.launch(kernel, 1, 1, Arguments{description});
  stream.wait();
  return *description;
}

/// The entry points of one order and precision.
struct Kernels {
  launch::KernelShape shape;
  Function store;
  Function prepare;
  Function forces;
  Function rule_forces;
  Function reduce;
  Function mark;
  Function gather;
  Function serve;
  /// Blocks of `forces`, at its most threads, that one multiprocessor holds.
  int forces_per_multi;
  bool serve_fits;
};

/// Loads the kernels of one order, embedded or from a user's file, as each precision is needed.
class KernelLibrary {
 public:
  KernelLibrary(Gpu& gpu, const DeviceOptions& options);

  const Kernels& in(Precision precision) {
    std::optional<Kernels>& kernels = loaded_[static_cast<int>(precision)];
    if (!kernels) kernels = load(precision);
    return *kernels;
  }

 private:
  Kernels load(Precision precision);

  Gpu& gpu_;
  Order order_;
  std::string path_;
  std::shared_ptr<OpaqueModule> users_module_;
  std::array<std::optional<Kernels>, 3> loaded_;
};

}  // namespace kyoho::cuda
