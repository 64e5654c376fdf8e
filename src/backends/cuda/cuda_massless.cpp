#include "backends/cuda/cuda_massless.hpp"

#include <algorithm>
#include <map>
#include <mutex>
#include <utility>

#include "backends/cuda/buffer.hpp"
#include "backends/cuda/kernel_library.hpp"
#include "backends/cuda/stock_images.hpp"

namespace kyoho::cuda {
namespace {

/// Its module is kept for the life of the process, like the context.
Function massless_kernel(const Gpu& gpu, Order order, const std::string& job,
                         Precision precision = Precision::double_) {
  static std::mutex guard;
  static auto& modules = *new std::map<std::pair<int, Order>, Module>;
  const std::lock_guard lock(guard);
  Module& module = modules[{gpu.ordinal, order}];
  if (module == nullptr) module = load_embedded_module(massless_image(order));
  Function function = nullptr;
  KYOHO_CUDA_CALL(cuModuleGetFunction, &function, module,
                  kernel_name("massless_" + job, order, precision).c_str());
  return function;
}

/// The lanes of a team, as a power of 2. They decide how the sums round, so they do not depend on
/// the GPU.
int lane_bits_for(int particles, int per_team, int sources) {
  constexpr int enough_threads = 1 << 18;
  constexpr int least_sources_per_lane = 32;
  int bits = __builtin_ctz(per_team);
  while (1 << bits < launch::warp_size && particles / per_team < enough_threads >> bits &&
         sources >> (bits + 1) >= least_sources_per_lane) {
    ++bits;
  }
  return bits;
}

class CudaMassless : public MasslessDevice {
 public:
  CudaMassless(Gpu& gpu, Order order, int rows)
      : store_(massless_kernel(gpu, order, "store")),
        fetch_(massless_kernel(gpu, order, "fetch")),
        report_(massless_kernel(gpu, order, "report")),
        recall_(massless_kernel(gpu, order, "recall")),
        around_(massless_kernel(gpu, order, "around")),
        order_(static_cast<int>(order)),
        words_(massless::record_words(order_)),
        stream_(gpu) {
    for (const Precision precision : {Precision::double_, Precision::double_single}) {
      if (order == Order::eighth && precision != Precision::double_) continue;
      in_cluster_[precision] = {massless_kernel(gpu, order, "predict", precision),
                                massless_kernel(gpu, order, "among", precision)};
    }
    const std::size_t count = rows;
    Parts device;
    device.add(swarm_.words, count * (words_ - massless::record_radius));
    device.add(swarm_.depths, count);
    device.add(swarm_.due, count);
    device.add(swarm_.outcome, 1);
    device.place_in(device_memory_);
    stream_.zero(device_memory_.as(), device_memory_.bytes());
    Parts host;
    host.add(swarm_.records, count * words_);
    host.add(swarm_.report, 1);
    host.place_in(host_memory_);
    swarm_.rows = rows;
  }

  [[nodiscard]] std::string name() const override {
    return "cuda:" + std::to_string(stream_.gpu().ordinal);
  }
  double* records() override { return swarm_.records; }

  double* points(int count) override {
    const std::size_t bytes = sizeof(double) * massless::point_words(order_) * count;
    if (bytes > points_.bytes()) in_context(stream_.gpu(), [&] { points_.reserve(bytes); });
    return points_.as<double>();
  }

  massless::Outcome step(int stored, const massless::FewBodyStep& step) override {
    return outcome_of(stored, [&] {
      stream_.launch(around_, blocks_for(swarm_.rows), massless::threads,
                     massless::FewBodyArguments{swarm_, step});
    });
  }

  massless::Outcome step(int stored, const massless::ClusterStep& step,
                         Precision arithmetic) override {
    // A launch cannot be cut short, so it has about as many pairs as 10 ms allow, if those
    // are enough to fill the GPU.
    constexpr double pairs_per_launch = 4e9;
    const int sources = step.star_count + step.point_count;
    const auto batch =
        static_cast<int>(std::clamp(pairs_per_launch / (sources + 1), 8192.0, 0x1p24));
    const int per_team = massless::particles_per_team(arithmetic == Precision::double_);
    const ClusterKernels kernels = in_cluster_.at(arithmetic);
    return outcome_of(stored, [&] {
      sources_.reserve(sizeof(loop::Cell) * massless::most_source_cells(order_) * sources);
      massless::ClusterArguments in{
          swarm_,
          step,
          points_.as<double>(),
          sources_.as<loop::Cell>(),
          0,
          0,
          lane_bits_for(std::min(step.due_count, batch), per_team, sources)};
      stream_.launch(kernels.predict, blocks_for(swarm_.rows), massless::threads, in);
      for (; in.first < step.due_count; in.first += batch) {
        in.count = std::min(batch, step.due_count - in.first);
        stream_.launch(kernels.among,
                       divide_up(divide_up(in.count, per_team) << in.lane_bits, massless::threads),
                       massless::threads, in);
      }
    });
  }

  int recall(const massless::Recall& recall) override {
    const auto launch = [&] {
      stream_.launch(recall_, blocks_for(swarm_.rows), massless::threads,
                     massless::RecallArguments{swarm_, recall});
    };
    return outcome_of(0, launch).left;
  }

  void fetch() override {
    run([this] { move(fetch_, swarm_.rows); });
  }

 private:
  struct ClusterKernels {
    Function predict;
    Function among;
  };

  [[nodiscard]] int blocks_for(std::size_t items) const {
    constexpr std::size_t blocks_per_multi = 4;
    const std::size_t most = blocks_per_multi * stream_.gpu().multiprocessors;
    return static_cast<int>(std::min((items - 1) / massless::threads + 1, most));
  }

  void move(Function kernel, int count) const {
    stream_.launch(kernel, blocks_for(words_ * count), massless::threads,
                   massless::MoveArguments{swarm_, count});
  }

  template <class Launch>
  void run(const Launch& launch) {
    in_context(stream_.gpu(), [&] {
      launch();
      stream_.wait();
    });
  }

  template <class Launch>
  massless::Outcome outcome_of(int stored, const Launch& launch) {
    run([&] {
      if (stored > 0) move(store_, stored);
      launch();
      move(report_, 1);
    });
    return *swarm_.report;
  }

  Function store_;
  Function fetch_;
  Function report_;
  Function recall_;
  Function around_;
  std::map<Precision, ClusterKernels> in_cluster_;
  int order_;
  std::size_t words_;
  massless::Swarm swarm_{};
  Stream stream_;
  CudaBuffer device_memory_{stream_, CudaBuffer::Place::device};
  CudaBuffer host_memory_{stream_, CudaBuffer::Place::host};
  CudaBuffer points_{stream_, CudaBuffer::Place::host};
  CudaBuffer sources_{stream_, CudaBuffer::Place::device};
};

}  // namespace

std::unique_ptr<MasslessDevice> open_massless(int ordinal, Order order, int rows) {
  Gpu& gpu = Gpu::at(ordinal);
  return in_context(gpu, [&] { return std::make_unique<CudaMassless>(gpu, order, rows); });
}

}  // namespace kyoho::cuda
