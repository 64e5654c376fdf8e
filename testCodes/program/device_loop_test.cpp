// The device loop against the host loop, on cuda:0. The sizes suit the stand-in driver, and the
// cases tagged [.gpu] need a real GPU.
#include "kyoho/ensemble.hpp"
#include "kyoho/models.hpp"
#include "program/two_loops.hpp"

namespace kyoho::test {
namespace {

Particles with_massless(Particles stars) {
  stars.add(0, {0.5, 0, 0}, {0, 0.5, 0});
  stars.add(0, {0.001, 0, 2 - 0.01}, {0, 0, 2});
  return stars;
}

/// Its apocentre is beyond the distance at which a group parts, and its eccentricity is 0.7.
Particles with_wide_hard_pair(Particles stars, double mass) {
  const double apocentre = 3.4 * mass;
  const double speed = std::sqrt(0.3 * mass / (2 * apocentre));
  stars.add(mass, {0, 20, -apocentre / 2}, {speed, 0, 0});
  stars.add(mass, {0, 20, apocentre / 2}, {-speed, 0, 0});
  return stars;
}

}  // namespace

TEST_CASE("the two loops agree in every order and precision", "[slow]") {
  const auto [order, precision, tolerance] = GENERATE(table<Order, Precision, double>({
      {Order::fourth, Precision::single, 1e-6},
      {Order::fourth, Precision::double_single, 1e-7},
      {Order::fourth, Precision::double_, 1e-14},
      {Order::sixth, Precision::double_single, 1e-7},
      {Order::sixth, Precision::double_, 1e-14},
      {Order::eighth, Precision::double_, 1e-14},
  }));
  CAPTURE(order, precision);
  // So many stars take several tiles and both kinds of pass.
  const int count = GENERATE(2, 70, 700);
  CAPTURE(count);
  const double longest = count > 100 ? 1.0 / 512 : 1.0 / 32;
  require_same_run(cluster(count), softened_steps(longest), count > 100 ? longest / 3 : 0.07, order,
                   precision, tolerance);
}

TEST_CASE("the two loops agree in fields, and into the past") {
  const IntegratorSettings settings = softened_steps(1.0 / 32)
                                          .add_field("nfw:mass=20,a=5")
                                          .add_field("miyamoto-nagai:mass=3,a=1,b=0.3");
  require_same_run(cluster(70), settings, -0.04, Order::sixth, Precision::double_, 1e-14);
}

TEST_CASE("the two loops agree through encounters, with massless particles") {
  // A binary's phase magnifies the rounding of its period.
  require_same_run(with_massless(cluster_with_encounters()), short_cycles(), after_encounters,
                   Order::fourth, Precision::double_, 1e-6);
}

TEST_CASE("a hard pair keeps its short steps while the host holds it as a binary's perturber") {
  Particles stars = with_wide_hard_pair(cluster(70), 1.0 / 70);
  const double mass = stars.mass()[0];
  const double speed = std::sqrt(mass / 0.01);
  stars.add(mass, {0.2, 20, -0.0025}, {speed, 0, 0});
  stars.add(mass, {0.2, 20, 0.0025}, {-speed, 0, 0});
  require_same_run(stars, IntegratorSettings().set_max_step(1.0 / 16), 0.05, Order::fourth,
                   Precision::double_, 1e-8);
}

TEST_CASE("looks, checkpoints and massless particles change no bit in the device loop", "[slow]") {
  const IntegratorSettings settings = short_cycles().add_field("plummer:mass=2,a=3");
  const Options options = on_gpu(Order::fourth, Precision::double_single);
  Integrator unbroken = in_device_loop(cluster_with_encounters(), settings, options);
  unbroken.advance(after_encounters);

  Integrator broken = in_device_loop(with_massless(cluster_with_encounters()), settings, options);
  for (const double share : {0.2, 0.4, 0.7}) {
    broken.advance(share * after_encounters);
    CHECK(std::abs(broken.energy_error()) < 1e-5);
    if (share < 0.5) broken = resumed_in_device_loop(broken);
  }
  Integrator on_host(broken.checkpoint(), on_cpu(Order::fourth));
  broken.advance(after_encounters);
  on_host.advance(after_encounters);
  CHECK(broken.uses_device_loop());
  CHECK(!on_host.uses_device_loop());
  CHECK(std::abs(on_host.energy_error() - broken.energy_error()) < 1e-8);
  Particles massive = broken.particles();
  massive.remove({massive.size() - 2, massive.size() - 1});
  CHECK(difference(massive, unbroken.particles()) == 0);
}

TEST_CASE("the device loop sums again on a star at the empty centre of a binary") {
  const Order order = GENERATE(Order::fourth, Order::sixth);
  CAPTURE(order);
  const Particles stars = flight_through_a_binary(0);
  Integrator run = in_device_loop(stars, {}, on_gpu(order, Precision::double_single));
  Integrator exact(stars, {}, on_cpu(order));
  run.advance(0.125);
  exact.advance(0.125);
  CHECK(run.uses_device_loop());
  CHECK(difference(run.particles(), exact.particles()) < 2e-4);
}

TEST_CASE("the two loops find the same collisions") {
  const Collisions collisions = GENERATE(Collisions::merge, Collisions::stop);
  const bool is_softened = collisions == Collisions::stop;
  CAPTURE(is_softened);
  // Two stars that are too light to shorten each other's steps, a massless particle that hits a
  // third, and a binary whose stars will touch.
  Particles stars = cluster(66);
  stars.add(1e-9, {2, 0, -0.01}, {0, 0, 3});
  stars.add(1e-9, {2, 1e-4, 0.01}, {0, 0, -3});
  stars.add(1e-9, {-2, 0, -0.02}, {0, 0, 5});
  stars.add(0, {-2, 5e-5, 0}, {0, 0, 0});
  stars.add(1e-3, {0, 3, -0.001}, {0.01, 0, 0});
  stars.add(1e-3, {0, 3, 0.001}, {-0.01, 0, 0});
  stars.radius().assign(stars.size(), 1e-4);
  IntegratorSettings settings =
      IntegratorSettings().set_max_step(1.0 / 128).set_collisions(collisions);
  if (is_softened) settings.set_softening(0.01);
  require_same_events(stars, settings, 0.005, is_softened ? 2 : 3);
}

TEST_CASE("the device loop finds a contact with a light member of a group") {
  require_same_events(crossing_in_a_disc(0), IntegratorSettings().set_collisions(Collisions::merge),
                      1.6, 1);
}

TEST_CASE("the device loop finds a fast star's contact with a member of a perturbed binary") {
  Particles stars = cluster(24);
  for (int row = 0; row < 24; ++row) stars.mass()[row] = row < 10 ? 0.1 : 2e-4;
  stars.add(4e-4, {100 - 1.5e-4 / 11, 0, 0}, {0, -0.193, 0});
  stars.add(4e-5, {100 + 1.5e-3 / 11, 0, 0}, {0, 1.93, 0});
  stars.add(2e-4, {100, 0.012, 0}, {0, 0, 0.22});
  const double when = GENERATE(0.0255, 0.036);
  Integrator aim(stars, {}, on_cpu(Order::fourth));
  aim.advance(when);
  const Vec3 target = aim.particles().position()[25];
  // It crosses all the binary's surroundings within one step of its centre.
  stars.add(1e-8, {target[0], target[1], target[2] - 400 * when}, {0, 0, 400});
  stars.radius().assign(stars.size(), 1e-5);
  require_same_events(stars, IntegratorSettings().set_collisions(Collisions::merge), 0.04, 1);
}

TEST_CASE("a checkpoint just after a merger inside a group changes no bit") {
  Particles stars = cluster(14);
  for (int row = 0; row < 14; ++row) stars.mass()[row] = row < 4 ? 0.25 : 2e-5;
  stars.add(1e-4, {4.99832779, 0, 0}, {0, 0.01, 0});
  stars.add(1e-4, {5.00167221, 0, 0}, {0, -0.01, 0});
  // The device hands this star over only once the merger has widened the group's radius.
  stars.add(2e-5, {5, 0.112, 0}, {0.044, 0, 0});
  stars.radius().assign(stars.size(), 0);
  stars.radius()[14] = stars.radius()[15] = 1e-3;
  const IntegratorSettings settings =
      IntegratorSettings().set_max_step(0x1p-13).set_collisions(Collisions::merge);
  Integrator unbroken = in_device_loop(stars, settings);
  unbroken.advance(0.01145);
  REQUIRE(unbroken.particles().size() == stars.size() - 1);
  Integrator resumed = resumed_in_device_loop(unbroken);
  for (const double time : {0.01148, 0.0116, 0.02}) {
    unbroken.advance(time);
    resumed.advance(time);
    const bool is_same = resumed.checkpoint().bytes() == unbroken.checkpoint().bytes();
    CHECK(is_same);
  }
}

TEST_CASE("contacts at the edges of the device loop's work") {
  const auto [what, rows, softening, longest, events] =
      GENERATE(table<std::string, std::string, double, double, int>({
          {"two stars overlap at the start",
           "0.2 0 0 0 0 0 0 0.01\n0.2 0.015 0 0 0 0 0 0.01\n0.2 1 0 0 0 0.5 0 0.01\n", 0.01,
           1.0 / 8, 1},
          {"an impact comes just after a cycle",
           "1e-9 -0.1256 0.00098 0 1 0 0 0.001\n1e-9 0 50 0 0 0 0 0.001\n0 0 0 0 0 0 0 0\n", 0.05,
           1.0 / 8, 1},
          {"a particle trails a star by a cycle",
           "1e-9 0 0 0 0.1 0 0 0.01\n1e-9 0 50 0 0 0 0 0.001\n0 -0.0145 0 0 0.1 0 0 0\n", 0.01,
           1.0 / 8, 0},
          {"the host holds every star", "0.5 -0.15 0 0 0 -0.9 0 0.1\n0.5 0.15 0 0 0 0.9 0 0.1\n",
           0.01, 1.0 / 32, 0},
      }));
  CAPTURE(what);
  const IntegratorSettings settings =
      IntegratorSettings().set_softening(softening).set_max_step(longest).set_collisions(
          Collisions::merge);
  require_same_events(parse("# m x y z vx vy vz radius\n" + rows), settings, 0.13, events);
}

TEST_CASE("edits and escapers reach the device loop") {
  Particles stars = cluster(70);
  stars.add(0.01, {29.9, 0, 0}, {10, 0, 0});
  const IntegratorSettings settings = softened_steps(1.0 / 64).set_escape_radius(30);
  Integrator host(stars, settings, on_cpu(Order::fourth));
  Integrator device = in_device_loop(stars, settings);
  for (Integrator* run : {&host, &device}) {
    run->advance(0.035);
    CHECK(run->size() == 70);
    run->kick(3, {0.1, 0, 0});
    run->remove({5});
    run->advance(0.045);
  }
  CHECK(device.uses_device_loop());
  CHECK(difference(device.particles(), host.particles()) < 1e-14);
}

TEST_CASE("the device loop goes on in double where floats fail") {
  Particles stars = cluster(12);
  SECTION("a star flies out of their range") { stars.add(0.1, {2e9, 0, 0}, {2e9, 0, 0}); }
  SECTION("the units are out of their range") {
    for (Vec3& position : stars.position()) position = {1e20 * position[0], 1e20 * position[1], 0};
    for (double& mass : stars.mass()) mass *= 1e60;
    for (Vec3& velocity : stars.velocity()) velocity = {1e20 * velocity[0], 1e20 * velocity[1], 0};
  }
  const double size = std::abs(stars.position()[0][0]);
  const IntegratorSettings settings =
      IntegratorSettings().set_softening(1e4 * size).set_max_step(256);
  Integrator host(stars, settings, on_cpu(Order::fourth));
  Integrator device =
      in_device_loop(stars, settings, on_gpu(Order::fourth, Precision::double_single));
  host.advance(1500);
  device.advance(1500);
  CHECK(device.uses_device_loop());
  CHECK(difference(device.particles(), host.particles()) < 1e-8 * size);
}

TEST_CASE("a collapse in the device loop names the pair") {
  Integrator run =
      in_device_loop(parse("1 -1 0 0 0 0 0\n1 1 0 0 0 0 0\n"), unregularised().set_eta(0.1));
  run.set_warning_handler([](const std::string&) {});
  CHECK_THROWS_WITH(run.advance(3), ContainsSubstring("collapsed") && ContainsSubstring("id 1") &&
                                        ContainsSubstring("id 2"));
  CHECK(run.uses_device_loop());
  CHECK(run.particles().size() == 2);
}

TEST_CASE("the energy guard watches the device loop", "[slow]") {
  Particles stars = parse("1 -1 0 0 0 0.02 0\n1e-9 0 50 0 0 0 0\n1 1 0 0 0 -0.02 0\n");
  Integrator run = in_device_loop(stars, unregularised().set_eta(0.2));
  std::string warning;
  run.set_warning_handler([&](const std::string& text) { warning = text; });
  run.advance(8);
  CHECK_THAT(warning, ContainsSubstring("id 1") && ContainsSubstring("id 3"));
  const double seen = run.largest_energy_error();
  CHECK_THAT(seen, WithinRel(std::abs(run.energy_error()), 0.5));
}

TEST_CASE("an ensemble's systems share a launch, and not their bits") {
  const std::vector<Particles> systems{cluster(40), cluster(150), cluster(67)};
  const IntegratorSettings settings = softened_steps(1.0 / 64);
  Ensemble all(systems, settings, on_gpu());
  Ensemble one({systems[2]}, settings, on_gpu());
  all.advance(0.02);
  one.advance(0.01);
  one.advance(0.02);
  CHECK(difference(all.integrator(2).particles(), one.integrator(0).particles()) == 0);
  for (int k = 0; k < all.size(); ++k) {
    Integrator host(systems[k], settings, on_cpu(Order::fourth));
    host.advance(0.02);
    CHECK(all.integrator(k).uses_device_loop());
    CHECK(difference(all.integrator(k).particles(), host.particles()) < 1e-14);
  }
}

TEST_CASE("the setting, and what the device loop cannot do, leave a run to the host loop") {
  const auto takes_device_loop = [](const IntegratorSettings& settings, const Options& options) {
    Integrator run(cluster(12), settings, options);
    run.advance(1e-3);
    return run.uses_device_loop();
  };
  CHECK(takes_device_loop(softened_steps(1), on_gpu()));
  CHECK(!takes_device_loop({}, on_gpu()));
  Options two = on_gpu();
  two.devices = "cuda:0,cpu";
  CHECK(!takes_device_loop(softened_steps(1), two));
  const ScopedEnvironment off("KYOHO_DEVICE_LOOP", "off");
  CHECK(!takes_device_loop(softened_steps(1), on_gpu()));
  const ScopedEnvironment misspelt("KYOHO_DEVICE_LOOP", "of");
  CHECK_THROWS_WITH(takes_device_loop({}, on_gpu()),
                    ContainsSubstring("KYOHO_DEVICE_LOOP is 'of'"));
}

TEST_CASE("the two loops agree on large clusters", "[.gpu]") {
  const auto [order, precision, tolerance] = GENERATE(table<Order, Precision, double>({
      {Order::fourth, Precision::double_single, 1e-7},
      {Order::fourth, Precision::double_, 1e-13},
      {Order::sixth, Precision::double_single, 1e-7},
      {Order::eighth, Precision::double_, 1e-13},
  }));
  CAPTURE(order, precision);
  require_same_run(plummer(9001, 1), IntegratorSettings().set_softening(1e-3), 1.0 / 512, order,
                   precision, tolerance);
}

TEST_CASE("the two loops agree on a large cluster with binaries", "[.gpu]") {
  const Order order = GENERATE(Order::fourth, Order::sixth, Order::eighth);
  CAPTURE(order);
  require_same_run(with_massless(cluster_with_encounters()), short_cycles(), after_encounters,
                   order, Precision::double_, 1e-6);
  require_same_run(cluster_with_binaries(3000, 300), {}, 1.0 / 64, order, Precision::double_, 1e-5);
}

TEST_CASE("the two loops find the same collisions in a large cluster", "[.gpu]") {
  Particles stars = cluster_with_binaries(3000, 100);
  for (int k = 0; k < 500; ++k) stars.add(0, stars.velocity()[k + 200], stars.position()[k + 200]);
  stars.radius().assign(stars.size(), 1e-3);
  require_same_events(stars, IntegratorSettings().set_collisions(Collisions::merge), 0.25, 105);
}

TEST_CASE("the host loop takes the cycles of a perturbed binary, whoever looks", "[.gpu]") {
  Particles stars = cluster(600);
  const double mass = stars.mass()[0];
  stars.add(mass, {0, 5, -1e-4}, {std::sqrt(mass / 4e-4), 0, 0});
  stars.add(mass, {0, 5, 1e-4}, {-std::sqrt(mass / 4e-4), 0, 0});
  // It leaves after a few cycles.
  stars.add(mass, {0.003, 5, 0}, {0, 1.9, 0});
  const IntegratorSettings settings = IntegratorSettings().set_max_step(1.0 / 256);
  Integrator unbroken(stars, settings, on_gpu());
  unbroken.advance(0.1);
  Integrator broken(with_massless(stars), settings, on_gpu());
  int turns_of_host = 0;
  for (int k = 1; k <= 40; ++k) {
    broken.advance(0.1 * k / 40);
    turns_of_host += broken.uses_device_loop() ? 0 : 1;
    if (k < 40)
      broken = Integrator(Checkpoint::from_bytes(broken.checkpoint().bytes(), ""), on_gpu());
  }
  CHECK(turns_of_host > 0);
  CHECK(broken.uses_device_loop());
  Particles massive = broken.particles();
  massive.remove({massive.size() - 2, massive.size() - 1});
  CHECK(difference(massive, unbroken.particles()) == 0);
}

TEST_CASE("the device steps a hard pair that is a group only at pericentre", "[.gpu]") {
  Particles stars = with_wide_hard_pair(cluster(3000), 1.0 / 1500);
  constexpr double cycle = 1.0 / 16;
  const Collisions collisions = GENERATE(Collisions::none, Collisions::merge);
  const IntegratorSettings settings =
      IntegratorSettings().set_max_step(cycle).set_collisions(collisions);
  if (collisions != Collisions::none) stars.radius().assign(stars.size(), 1e-7);
  Integrator device(stars, settings, on_gpu());
  for (int k = 1; k <= 4; ++k) {
    device.advance((k - 0.5) * cycle);
    CHECK(device.uses_device_loop());
  }
  Integrator host(stars, settings, on_cpu(Order::fourth));
  host.advance(device.time());
  CHECK(device.steps() == host.steps());
  CHECK(difference(device.particles(), host.particles()) < 1e-6);
}

TEST_CASE("a launch that ends inside a block changes no bit", "[.gpu]") {
  const Particles stars = plummer(300000, 1);
  const IntegratorSettings settings = softened_steps(1.0 / 4096);
  const Options options = on_gpu(Order::fourth, Precision::double_single);
  Integrator unbroken(stars, settings, options);
  Integrator broken(stars, settings, options);
  unbroken.advance(1.0 / 16384);
  REQUIRE(!broken.advance_briefly(1.0 / 16384));
  CHECK(broken.blocks() == 0);
  broken = resumed_in_device_loop(broken);
  broken.advance(1.0 / 16384);
  CHECK(broken.steps() == unbroken.steps());
  CHECK(difference(broken.particles(), unbroken.particles()) == 0);
}

}  // namespace kyoho::test
