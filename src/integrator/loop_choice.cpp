#include "integrator/loop_choice.hpp"

#include "kyoho/ranks.hpp"
#include "settings.hpp"

namespace kyoho {

LoopChoice::LoopChoice(const Options& options) : setting_(device_loop_setting()) {
  const Settings settings(options);
  const bool has_ranks = settings.ranks && settings.ranks->size() > 1;
  if (setting_ == false || has_ranks || !settings.device.kernel.empty()) return;
  DeviceChoice choice = choose_devices(settings.devices, settings.device);
  if (choice.devices[0].backend->open_loop == nullptr) return;
  if (!choice.listed || choice.devices.size() == 1) choice_ = std::move(choice);
}

bool LoopChoice::pays(const IntegratorState& state, int stars) const {
  // A small cluster's groups need the host at most of its blocks.
  constexpr int least_regularised = 512;
  // Below this, `auto` gives the host loop's blocks to the CPU, which ends them sooner.
  constexpr int least_beside_cpu = 256;
  // The pairs that a GPU sums while the host loop deals with one target; see docs/scaling.md.
  constexpr double pairs_per_shared_target = 130000;
  const auto gpus = static_cast<double>(choice_.devices.size());
  if (stars * (1 - 1 / gpus) > pairs_per_shared_target) return false;
  return stars >= (state.rules.regularise ? least_regularised
                   : choice_.automatic    ? least_beside_cpu
                                          : 0);
}

bool LoopChoice::has_built_in_physics(const IntegratorState& state) {
  return state.rules.callback == RunRules::Callback::none &&
         state.rules.fields.size() <= loop::most_fields;
}

std::unique_ptr<LoopDevice> LoopChoice::open(const IntegratorState& state, int stars,
                                             Precision arithmetic) const {
  // A larger system, or one that often waits for the host, had better take turns at the whole GPU.
  constexpr int most_on_one_multiprocessor = 2048;
  if (choice_.devices.empty() || stars == 0 || state.scales.few_bodies ||
      !has_built_in_physics(state) || !(setting_ || pays(state, stars))) {
    return nullptr;
  }
  const ChosenDevice& gpu = choice_.devices[0];
  const bool is_one_of_many =
      has_company_ && !state.rules.regularise && stars <= most_on_one_multiprocessor;
  return gpu.backend->open_loop(gpu.index, {state.order, arithmetic, stars, is_one_of_many});
}

bool LoopChoice::pays_for_massless(int particles, double steps) const {
  constexpr int least_particles = 1024;
  // The host takes so many while the kernels are loaded and their memory is set up.
  constexpr double least_steps = 2e5;
  return !choice_.devices.empty() &&
         (setting_ || (particles >= least_particles && steps >= least_steps));
}

std::unique_ptr<MasslessDevice> LoopChoice::open_massless(const IntegratorState& state) const {
  const ChosenDevice& gpu = choice_.devices[0];
  return gpu.backend->open_massless(gpu.index, state.order, state.size());
}

}  // namespace kyoho
