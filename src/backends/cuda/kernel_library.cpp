#include "backends/cuda/kernel_library.hpp"

#include <map>
#include <mutex>
#include <tuple>

#include "backends/cuda/kernel_file.hpp"
#include "backends/cuda/stock_images.hpp"
#include "kyoho/error.hpp"

namespace kyoho::cuda {
namespace {

constexpr Result unsupported_ptx_version = 222;
constexpr Result not_found = 500;

/// Whose kernels these are, for messages.
struct Origin {
  std::string name;
  Status status;

  [[nodiscard]] Error fault(const std::string& cause) const { return {status, name + " " + cause}; }
};

Origin embedded() { return {"the embedded kernel image", Status::device_failure}; }

Origin users_file(const std::string& path) {
  return {"kernel file '" + path + "'", Status::bad_kernel};
}

Module load_module(const void* image, const Origin& origin) {
  std::array<char, 8192> log{};
  std::array options = {jit_error_log, jit_error_log_size};
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the driver takes the size in a pointer's place.
  std::array<void*, 2> values = {log.data(), reinterpret_cast<void*>(log.size() - 1)};
  Module module = nullptr;
  const Result result =
      driver().cuModuleLoadDataEx(&module, image, options.size(), options.data(), values.data());
  if (result == success) return module;
  if (result == out_of_memory) check(result, "cuModuleLoadDataEx");
  if (result == unsupported_ptx_version) {
    throw origin.fault(
        "holds PTX newer than the NVIDIA driver: update the driver, or build a cubin for this GPU "
        "(KYOHO_CUDA_ARCHITECTURES)");
  }
  throw origin.fault("did not load: " + describe(result) + (log[0] != 0 ? "\n" : "") + log.data());
}

int blocks_per_multi(Function kernel, int threads) {
  int blocks = 0;
  KYOHO_CUDA_CALL(cuOccupancyMaxActiveBlocksPerMultiprocessor, &blocks, kernel, threads, 0);
  return blocks;
}

Kernels find_kernels(Gpu& gpu, Module module, Order order, Precision precision,
                     const Origin& origin) {
  const std::string order_text = std::to_string(static_cast<int>(order));
  const auto find = [&](const std::string& job) {
    const std::string name = kernel_name(job, order, precision);
    Function function = nullptr;
    const Result result = driver().cuModuleGetFunction(&function, module, name.c_str());
    if (result == not_found) {
      throw origin.fault("has no " + name + ", which Kyoho's kernel contract needs for order " +
                         order_text + " in " + to_string(precision) + " precision");
    }
    check(result, "cuModuleGetFunction");
    return function;
  };
  const launch::KernelShape shape = run_describe<launch::DescribeArguments>(gpu, find("describe"));
  if (shape.version != KYOHO_CONTRACT_VERSION) {
    throw origin.fault("follows kernel contract " + std::to_string(shape.version) +
                       ", and this library needs " + std::to_string(KYOHO_CONTRACT_VERSION));
  }
  return {shape,
          find("store"),
          find("prepare"),
          find("forces"),
          find("rule_forces"),
          find("reduce"),
          find("mark"),
          find("gather"),
          find("serve"),
          blocks_per_multi(find("forces"), launch::many_threads),
          blocks_per_multi(find("serve"), shape.serve_threads) > 0};
}

/// Kept for the life of the process, like the context, since PTX may take seconds to compile.
Kernels stock_kernels(Gpu& gpu, Order order, Precision precision) {
  struct Loaded {
    Module module = nullptr;
    std::optional<Kernels> kernels;
  };
  static std::mutex guard;
  static auto& cache = *new std::map<std::tuple<int, Order, Precision>, Loaded>;
  const std::lock_guard lock(guard);
  Loaded& loaded = cache[{gpu.ordinal, order, precision}];
  if (loaded.module == nullptr) loaded.module = load_embedded_module(stock_image(order, precision));
  if (!loaded.kernels)
    loaded.kernels = find_kernels(gpu, loaded.module, order, precision, embedded());
  return *loaded.kernels;
}

}  // namespace

std::string kernel_name(const std::string& job, Order order, Precision precision) {
  return "kyoho_" + job + "_" + std::to_string(static_cast<int>(order)) + "_" +
         std::to_string(static_cast<int>(precision));
}

Module load_embedded_module(const void* image) { return load_module(image, embedded()); }

KernelLibrary::KernelLibrary(Gpu& gpu, const DeviceOptions& options)
    : gpu_(gpu), order_(options.order), path_(options.kernel) {
  if (!path_.empty()) {
    const ContextScope scope(gpu);
    users_module_.reset(
        load_module(read_kernel_file(path_).c_str(), users_file(path_)),
        [&gpu](Module module) { release_in(gpu, [module] { driver().cuModuleUnload(module); }); });
  }
  in(options.precision);
}

Kernels KernelLibrary::load(Precision precision) {
  const ContextScope scope(gpu_);
  if (!users_module_) return stock_kernels(gpu_, order_, precision);
  return find_kernels(gpu_, users_module_.get(), order_, precision, users_file(path_));
}

}  // namespace kyoho::cuda
