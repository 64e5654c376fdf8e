#include "integrator/ensemble_gpu.hpp"

#include <map>
#include <utility>

#include "integrator/shared_launch.hpp"

namespace kyoho {
namespace {

/// The members that one kernel can advance.
struct SameKernel {
  std::vector<EnsembleMember*> members;
  std::vector<LoopDevice*> devices;
};

void advance(const SameKernel& batch) {
  std::optional<Error> failure;
  try {
    batch.devices[0]->run_together(batch.devices);
  } catch (const Error& error) {
    failure = error;
  }
  for (EnsembleMember* member : batch.members) {
    if (failure) {
      member->fail(*failure);
    } else {
      SharedLaunch::note(*member->integrator);
      member->take_turn();
    }
  }
}

}  // namespace

void advance_on_one_gpu(const std::vector<EnsembleMember*>& members) {
  std::map<std::pair<Order, Precision>, SameKernel> batches;
  std::vector<EnsembleMember*> others;
  for (EnsembleMember* member : members) {
    member->attempt([&] {
      LoopDevice* device = SharedLaunch::prepare(*member->integrator, member->until);
      if (device == nullptr) return others.push_back(member);
      SameKernel& batch = batches[{device->options().order, device->options().precision}];
      batch.members.push_back(member);
      batch.devices.push_back(device);
    });
  }
  for (const auto& [kernel, batch] : batches) advance(batch);

  const auto end = EnsembleMember::Clock::now() + std::chrono::milliseconds(100);
  for (EnsembleMember* member : others) {
    member->take_turn();
    if (member->last_turn >= end) return;
  }
}

}  // namespace kyoho
