#include "backends/cuda/cuda_loop.hpp"

#include <algorithm>
#include <map>
#include <mutex>
#include <tuple>
#include <utility>

#include "backends/cuda/buffer.hpp"
#include "backends/cuda/kernel_library.hpp"
#include "backends/cuda/stock_images.hpp"

namespace kyoho::cuda {
namespace {

struct LoopKernel {
  Function function;
  loop::KernelSizes shape;
  int most_shared_bytes;
};

LoopKernel load_loop_kernel(Gpu& gpu, Order order, Precision precision) {
  Module module = load_embedded_module(loop_image(order, precision));
  const auto find = [&](const std::string& job) {
    Function function = nullptr;
    KYOHO_CUDA_CALL(cuModuleGetFunction, &function, module,
                    kernel_name(job, order, precision).c_str());
    return function;
  };
  const LoopKernel kernel{find("loop"),
                          run_describe<loop::SizesArguments>(gpu, find("describe_loop")),
                          attribute(gpu.ordinal, Attribute::most_shared_memory_per_block)};
  KYOHO_CUDA_CALL(cuFuncSetAttribute, kernel.function, function_most_dynamic_shared_memory,
                  kernel.most_shared_bytes);
  return kernel;
}

/// Kept for the life of the process, like the context.
LoopKernel loop_kernel(Gpu& gpu, Order order, Precision precision) {
  static std::mutex guard;
  static auto& cache = *new std::map<std::tuple<int, Order, Precision>, LoopKernel>;
  const std::lock_guard lock(guard);
  const std::tuple key(gpu.ordinal, order, precision);
  if (cache.count(key) == 0) cache[key] = load_loop_kernel(gpu, order, precision);
  return cache[key];
}

/// The sizes of a system. They decide the order of its sums, so they follow from its stars and the
/// GPU alone.
loop::System plan_system(const LoopOptions& options, const Gpu& gpu, const LoopKernel& kernel) {
  // Fewer would not shorten a block by as much as they lengthen the exchanges.
  constexpr int least_stars_per_worker = 32;
  // The partial sums of a round should stay in the second-level cache.
  constexpr int cells_per_round = 32768;
  // The rest of the multiprocessor's memory is the cache that holds the stars.
  constexpr int largest_tile_bytes = 96 << 10;
  constexpr int unrolled = 4;

  loop::System system{};
  const int most_workers =
      options.is_one_of_many ? 1 : std::min(gpu.multiprocessors, loop::most_workers);
  const int workers = std::clamp(options.stars / least_stars_per_worker, 1, most_workers);
  system.slots_per_worker = divide_up(divide_up(options.stars, workers), unrolled) * unrolled;
  system.workers = divide_up(options.stars, system.slots_per_worker);
  // The threads that add up the partials should come out even.
  const int even_share = kernel.shape.threads / kernel.shape.partial_cells / 2;
  const int share = cells_per_round / (system.workers * kernel.shape.partial_cells);
  system.round_share =
      std::min(std::max(share / even_share, 1) * even_share, system.slots_per_worker);
  const int room =
      std::min(kernel.most_shared_bytes - kernel.shape.fixed_shared_bytes, largest_tile_bytes);
  system.tile_capacity = std::min((room / kernel.shape.source_bytes - 1) / unrolled * unrolled,
                                  system.slots_per_worker);
  return system;
}

class CudaLoop : public LoopDevice {
 public:
  CudaLoop(Gpu& gpu, const LoopKernel& kernel, const loop::System& sizes,
           const LoopOptions& options)
      : kernel_(kernel), options_(options), system_(sizes), stream_(gpu) {
    const std::size_t workers = system_.workers;
    const std::size_t slots = workers * system_.slots_per_worker;
    const std::size_t round = workers * system_.round_share;
    Parts device;
    device.add(system_.headers, 2 * loop::most_workers);
    device.add(system_.targets, 2 * round * kernel.shape.target_cells);
    device.add(system_.partials, round * workers * kernel.shape.partial_cells);
    const int chunks = divide_up(system_.slots_per_worker, loop::chunk_slots);
    device.add(system_.stars, workers * chunks * loop::chunk_slots * kernel.shape.words_per_slot);
    device.place_in(device_memory_);
    stream_.zero(device_memory_.as(), device_memory_.bytes());

    Parts host;
    host.add(system_.records, slots * loop::star_words(order()));
    host.add(stored_, slots);
    host.add(system_.handed, slots);
    host.add(system_.audits, slots);
    host.add(system_.report, 1);
    host.place_in(host_memory_);
    system_.stored = stored_;
    system_.report->tag = 1;
    system_.command.task = loop::Task::look;
  }

  [[nodiscard]] const LoopOptions& options() const override { return options_; }
  loop::System& system() override { return system_; }
  int* stored() override { return stored_; }

  double* probes(int count) override {
    double* probes = nullptr;
    Parts parts;
    parts.add(probes, static_cast<std::size_t>(count) * loop::probe_words(order()));
    parts.add(system_.answers, static_cast<std::size_t>(count) * loop::answer_words(order()));
    if (parts.bytes() > probe_memory_.bytes())
      in_context(stream_.gpu(), [&] { probe_memory_.reserve(parts.bytes()); });
    parts.place_in(probe_memory_);
    system_.probes = probes;
    return probes;
  }

  void run() override {
    doubt();
    in_context(stream_.gpu(), [this] { launch(); });
    is_in_doubt_ = false;
  }

  /// Throws the driver's own errors, and needs the context.
  void launch() {
    complete_command();
    const loop::LoopArguments arguments{system_, nullptr};
    if (system_.workers == 1) {
      stream_.launch(kernel_.function, 1, kernel_.shape.threads, arguments, shared_bytes());
    } else {
      stream_.launch_together(kernel_.function, system_.workers, kernel_.shape.threads, arguments,
                              shared_bytes());
    }
    stream_.wait();
  }

  void run_together(const std::vector<LoopDevice*>& devices) override {
    for (LoopDevice* device : devices) static_cast<CudaLoop*>(device)->doubt();
    in_context(stream_.gpu(), [&] { launch_all(devices); });
    for (LoopDevice* device : devices) static_cast<CudaLoop*>(device)->is_in_doubt_ = false;
  }

 private:
  void launch_all(const std::vector<LoopDevice*>& devices) {
    const int count = static_cast<int>(devices.size());
    list_memory_.reserve(count * sizeof(loop::System));
    auto* systems = list_memory_.as<loop::System>();
    int bytes = 0;
    for (int k = 0; k < count; ++k) {
      auto& other = static_cast<CudaLoop&>(*devices[k]);
      other.complete_command();
      systems[k] = other.system_;
      systems[k].command.cycles /= divide_up(count, stream_.gpu().multiprocessors);
      bytes = std::max(bytes, other.shared_bytes());
    }
    stream_.launch(kernel_.function, count, kernel_.shape.threads, loop::LoopArguments{{}, systems},
                   bytes);
    stream_.wait();
  }

  /// After a launch that failed, the stars may be anywhere in a step, and the host has no copy.
  void doubt() {
    if (!std::exchange(is_in_doubt_, true)) return;
    throw Error(Status::device_failure,
                "cuda:" + std::to_string(stream_.gpu().ordinal) +
                    ": the stars were lost when a launch failed; resume from a checkpoint");
  }

  [[nodiscard]] int order() const { return static_cast<int>(options_.order); }

  [[nodiscard]] int shared_bytes() const {
    return kernel_.shape.fixed_shared_bytes +
           (system_.tile_capacity + 1) * kernel_.shape.source_bytes;
  }

  void complete_command() {
    // About 50 ms, and 10 ms on a GPU that has a display to draw.
    system_.command.cycles = stream_.gpu().has_watchdog ? 15'000'000 : 80'000'000;
    // A cell that no round has used since the tags last wrapped must not pass for a new one.
    if (system_.report->tag >= 1U << 31) {
      stream_.zero(device_memory_.as(),
                   reinterpret_cast<std::byte*>(system_.stars) - device_memory_.as());
      stream_.wait();
      system_.report->tag = 1;
    }
    system_.command.tag = system_.report->tag;
  }

  LoopKernel kernel_;
  LoopOptions options_;
  loop::System system_;
  int* stored_ = nullptr;
  bool is_in_doubt_ = false;
  Stream stream_;
  CudaBuffer device_memory_{stream_, CudaBuffer::Place::device};
  CudaBuffer host_memory_{stream_, CudaBuffer::Place::host};
  CudaBuffer probe_memory_{stream_, CudaBuffer::Place::host};
  CudaBuffer list_memory_{stream_, CudaBuffer::Place::host};
};

std::unique_ptr<LoopDevice> open_if_it_fits(Gpu& gpu, const LoopOptions& options) {
  if (!options.is_one_of_many && !gpu.launches_cooperatively) return nullptr;
  const LoopKernel kernel = loop_kernel(gpu, options.order, options.precision);
  const loop::System sizes = plan_system(options, gpu, kernel);
  if (sizes.tile_capacity <= 0 || sizes.slots_per_worker > loop::most_slots_per_worker ||
      sizes.workers * sizes.slots_per_worker > loop::no_slot) {
    return nullptr;
  }
  auto device = std::make_unique<CudaLoop>(gpu, kernel, sizes, options);
  try {
    device->launch();
  } catch (const CooperativeLaunchRefused&) {
    return nullptr;
  }
  return device;
}

}  // namespace

std::unique_ptr<LoopDevice> open_loop(int ordinal, const LoopOptions& options) {
  Gpu& gpu = Gpu::at(ordinal);
  return in_context(gpu, [&] { return open_if_it_fits(gpu, options); });
}

}  // namespace kyoho::cuda
