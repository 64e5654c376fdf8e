// Runs of one system in the host loop and on cuda:0.
#pragma once

#include <map>

#include "program/systems.hpp"
#include "support/catch.hpp"
#include "support/scoped_environment.hpp"

namespace kyoho::test {

inline Options on_gpu(Order order = Order::fourth, Precision precision = Precision::double_) {
  Options options = on_cpu(order, precision);
  options.devices = "cuda:0";
  return options;
}

inline Integrator in_device_loop(const Particles& stars, const IntegratorSettings& settings,
                                 const Options& options = on_gpu()) {
  const ScopedEnvironment loop("KYOHO_DEVICE_LOOP", "on");
  return Integrator(stars, settings, options);
}

inline Integrator resumed_in_device_loop(Integrator& run) {
  const ScopedEnvironment loop("KYOHO_DEVICE_LOOP", "on");
  return Integrator(Checkpoint::from_bytes(run.checkpoint().bytes(), "a checkpoint"), on_gpu());
}

inline IntegratorSettings softened_steps(double longest) {
  return IntegratorSettings().set_softening(0.05).set_max_step(longest);
}

/// In double the loops take the very same steps.
inline void require_same_run(const Particles& stars, const IntegratorSettings& settings,
                             double until, Order order, Precision precision, double tolerance) {
  Integrator host(stars, settings, on_cpu(order, precision));
  Integrator device = in_device_loop(stars, settings, on_gpu(order, precision));
  host.advance(until);
  device.advance(until);
  REQUIRE(device.uses_device_loop());
  CHECK(!host.uses_device_loop());
  CHECK(difference(device.particles(), host.particles()) < tolerance);
  if (precision != Precision::double_) return;
  CHECK(device.blocks() == host.blocks());
  CHECK(device.steps() == host.steps());
}

inline void require_same_events(const Particles& stars, const IntegratorSettings& settings,
                                double until, std::size_t least_count) {
  Integrator host(stars, settings, on_cpu(Order::fourth));
  Integrator device = in_device_loop(stars, settings);
  std::map<const Integrator*, std::vector<Event>> events;
  for (Integrator* run : {&host, &device}) {
    run->set_event_handler([&events, run](const Event& event) {
      events[run].push_back(event);
      return event.proposed;
    });
    while (run->time() != until) run->advance(until);
  }
  REQUIRE(device.uses_device_loop());
  CHECK(events[&host].size() >= least_count);
  REQUIRE(events[&device].size() == events[&host].size());
  for (std::size_t k = 0; k < events[&host].size(); ++k) {
    CHECK(events[&device][k].particles[0].id == events[&host][k].particles[0].id);
    CHECK_THAT(events[&device][k].time, WithinRel(events[&host][k].time, 1e-6));
  }
  CHECK(difference(device.particles(), host.particles()) < 1e-6);
  CHECK(std::abs(device.energy_error() - host.energy_error()) < 1e-10);
}

/// A cluster with a quiet binary, a star that flies past another binary, and two that meet.
inline Particles cluster_with_encounters() {
  Particles stars = cluster(70);
  const double mass = stars.mass()[0];
  const auto add_binary = [&](const Vec3& centre, double size) {
    const double speed = 0.45 * std::sqrt(mass / size);
    stars.add(mass / 2, {centre[0] - size / 2, centre[1], centre[2]}, {0, -speed, 0});
    stars.add(mass / 2, {centre[0] + size / 2, centre[1], centre[2]}, {0, speed, 0});
  };
  add_binary({0, 0, 2}, 1e-5);
  add_binary({0, 2, 0}, 1e-4);
  stars.add(mass, {0.008, 2, -0.035}, {0, 0, 8});
  stars.add(mass, {-2, 0.003, -0.016}, {0, 0, 2});
  stars.add(mass, {-2, 0, 0.016}, {0, 0, -2});
  return stars;
}

inline constexpr double after_encounters = 0.012;

inline IntegratorSettings short_cycles() { return IntegratorSettings().set_max_step(1.0 / 256); }

}  // namespace kyoho::test
