// Massless particles around a few bodies on cuda:0, against the host loop, whose bits they must
// have. The sizes suit the stand-in driver, and the cases tagged [.gpu] need a real GPU.
#include <cmath>

#include "program/systems.hpp"
#include "support/catch.hpp"
#include "support/scoped_environment.hpp"

namespace kyoho::test {
namespace {

constexpr const char* sun_and_planets =
    "1 0 0 0 0 0 0\n1e-3 5.2 0 0 0 0.44 0.01\n3e-4 0 9.5 0 -0.32 0 0\n";

/// Adds massless particles from these distances, with from `least` to all of the circular speed.
Particles with_disc(Particles stars, int count, double inner, double outer, double least) {
  for (int k = 0; k < count; ++k) {
    const double r = inner * std::pow(outer / inner, (k + 0.5) / count);
    const double v = (1 - (1 - least) * std::fmod(0.7548776662 * k, 1)) / std::sqrt(r);
    const double c = std::cos(2.4 * k);
    const double s = std::sin(2.4 * k);
    stars.add(0, {r * c, r * s, 0}, {-v * s, v * c, 0.05 * v * s});
  }
  return stars;
}

/// Comets that fall in together, so that their short steps are many enough for the GPU.
Particles with_comets(Particles stars) {
  for (int k = 0; k < 6; ++k) {
    stars.add(0, {std::cos(k), std::sin(k), 0}, {-0.2 * std::sin(k), 0.2 * std::cos(k), 0});
  }
  return stars;
}

Particles with_radii(Particles stars, double sun) {
  stars.radius().assign(stars.size(), 0);
  stars.radius()[0] = sun;
  stars.radius()[1] = sun;
  stars.radius().back() = sun;
  return stars;
}

/// One run on the host and one that lends its massless particles.
struct Twins {
  Twins(const Particles& stars, const IntegratorSettings& settings, Order order = Order::fourth)
      : options(on_cpu(order)), host(stars, settings, options), lender(stars, settings, on_gpu()) {
    host.set_event_handler([this](const Event& event) { return note(event, host_events); });
    lender.set_event_handler([this](const Event& event) { return note(event, lender_events); });
  }

  Options on_gpu() {
    options.devices = "cuda:0";
    return options;
  }

  static Action note(const Event& event, std::vector<double>& events) {
    events.push_back(event.time);
    events.push_back(static_cast<double>(event.particles[event.count - 1].id));
    return event.proposed;
  }

  void require_same_at(double time) {
    for (Integrator* run : {&host, &lender}) {
      while (run->time() != time) run->advance(time);
    }
    REQUIRE(lender.uses_device_loop());
    CHECK(!host.uses_device_loop());
    CHECK(lender_events == host_events);
    CHECK(lender.steps() == host.steps());
    CHECK(lender.blocks() == host.blocks());
    REQUIRE(lender.size() == host.size());
    CHECK(difference(lender.particles(), host.particles()) == 0);
  }

  ScopedEnvironment loop{"KYOHO_DEVICE_LOOP", "on"};
  Options options;
  Integrator host;
  Integrator lender;
  std::vector<double> host_events;
  std::vector<double> lender_events;
};

}  // namespace

TEST_CASE("massless particles on a GPU have the host's bits", "[massless]") {
  const Order order = GENERATE(Order::fourth, Order::sixth, Order::eighth);
  CAPTURE(order);
  SECTION("among planets") {
    Twins(with_disc(parse(sun_and_planets), 150, 1, 6, 0.15), {}, order).require_same_at(1.3);
  }
  SECTION("through deep passages") {
    Twins(with_comets(parse(sun_and_planets)), {}, order).require_same_at(1.3);
  }
  SECTION("near a Kepler pair, and so far off that it is averaged") {
    const Particles stars = parse(
        "0.6 -4e-3 0 0 0 -3 0\n0.4 6e-3 0 0 0 4.5 0\n"
        "1e-6 0 300 0 -0.05 0 0\n");
    Twins(with_disc(stars, 30, 0.4, 6, 0.8), IntegratorSettings().set_max_step(1.0 / 16), order)
        .require_same_at(0.13);
  }
}

TEST_CASE("lent massless particles go through looks, checkpoints, edits and the past",
          "[massless]") {
  Twins runs(with_disc(parse(sun_and_planets), 60, 1, 3, 0.7), {});
  runs.lender.advance(0.4);
  CHECK(std::abs(runs.lender.energy_error()) < 1e-14);
  runs.lender.advance(0.9);
  runs.lender =
      Integrator(Checkpoint::from_bytes(runs.lender.checkpoint().bytes(), "a checkpoint"));
  runs.require_same_at(1.7);
  for (Integrator* run : {&runs.host, &runs.lender}) {
    run->kick(7, {0.1, 0, 0});
    run->remove({9});
  }
  runs.require_same_at(2.3);
  runs.require_same_at(1.5);
}

TEST_CASE("lent massless particles hit stars as on the host", "[massless]") {
  const Collisions rule = GENERATE(Collisions::merge, Collisions::stop);
  Particles stars = with_disc(with_comets(parse(sun_and_planets)), 20, 1, 3, 0.3);
  stars.add(1e-3, {5.2, 1.2, 0}, {0, -0.44, 0});
  Twins runs(with_radii(stars, 0.4), IntegratorSettings().set_collisions(rule));
  runs.require_same_at(2.1);
  CHECK(runs.host_events.size() >= 8);
  // A merger of two planets changes what the GPU is told of the stars.
  CHECK((runs.lender.particles().mass()[1] == 2e-3) == (rule == Collisions::merge));
}

TEST_CASE("lent massless particles and their stars escape as on the host", "[massless]") {
  Particles stars = with_disc(parse(sun_and_planets), 20, 1, 3, 1);
  stars.add(0, {10, 0, 0}, {3, 0, 0});
  stars.add(1e-6, {0, 0, 10}, {0, 0, 2});
  Twins runs(stars, IntegratorSettings().set_escape_radius(12));
  runs.require_same_at(1.6);
  CHECK(runs.lender.size() == stars.size() - 2);
}

TEST_CASE("a lent particle that cannot be followed is named", "[massless][slow]") {
  Particles stars = with_disc(parse(sun_and_planets), 8, 1, 1.1, 1);
  stars.add(0, {0, 0, 0.3}, {2e-4, 0, 0});
  Twins runs(stars, {});
  CHECK_THROWS_WITH(runs.lender.advance(2), ContainsSubstring("too closely to be followed"));
  CHECK(runs.lender.uses_device_loop());
  CHECK(runs.lender.particles().size() == stars.size());
}

TEST_CASE("a short run with few massless particles stays on the host", "[massless]") {
  Options options = on_cpu(Order::fourth);
  options.devices = "cuda:0";
  Integrator run(with_disc(parse(sun_and_planets), 1100, 2, 3, 1), {}, options);
  run.advance(0.5);
  CHECK(!run.uses_device_loop());
}

TEST_CASE("many massless particles on a GPU have the host's bits", "[massless][.gpu]") {
  const Order order = GENERATE(Order::fourth, Order::sixth, Order::eighth);
  CAPTURE(order);
  Twins(with_radii(with_disc(parse(sun_and_planets), 70000, 2, 7, 0.4), 0.2),
        IntegratorSettings().set_collisions(Collisions::merge), order)
      .require_same_at(2.1);
}

}  // namespace kyoho::test
