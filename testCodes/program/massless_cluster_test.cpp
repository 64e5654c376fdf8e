// Massless particles in clusters and fields on cuda:0, against the host loop. The sizes suit the
// stand-in driver, and the cases tagged [.gpu] need a real GPU.
#include "kyoho/models.hpp"
#include "program/two_loops.hpp"

namespace kyoho::test {
namespace {

Particles with_tracers(Particles stars, int count) {
  const Particles tracers = plummer(count, 77);
  for (int k = 0; k < count; ++k) stars.add(0, tracers.position()[k], tracers.velocity()[k]);
  return stars;
}

Particles without_tracers(Particles all) {
  std::vector<int> tracers;
  for (int row = 0; row < all.size(); ++row) {
    if (all.mass()[row] == 0) tracers.push_back(row);
  }
  all.remove(tracers);
  return all;
}

/// Adds tracers that fly past a place together, so that their short steps are many enough for the
/// GPU.
void add_volley(Particles& stars, const Vec3& place, double miss, double speed, double time) {
  for (int k = 0; k < 12; ++k) {
    stars.add(
        0, {place[0] + miss * std::cos(k), place[1] + miss * std::sin(k), place[2] - speed * time},
        {0, 0, speed});
  }
}

Particles encounters_with_tracers() {
  Particles stars = with_tracers(cluster_with_encounters(), 20);
  add_volley(stars, {0, 0, 2}, 2e-4, 20, 0.004);
  add_volley(stars, {0, 2, 0}, 1e-3, 20, 0.005);
  return stars;
}

void require_same_bits_whoever_looks(const Particles& stars, const IntegratorSettings& settings,
                                     double until) {
  const Options options = on_gpu(Order::fourth, Precision::double_single);
  Integrator unbroken = in_device_loop(stars, settings, options);
  Integrator broken = in_device_loop(stars, settings, options);
  Integrator bare = in_device_loop(without_tracers(stars), settings, options);
  for (const double share : {0.2, 0.4, 0.7}) {
    broken.advance(share * until);
    CHECK(broken.particles().size() == stars.size());
    if (share < 0.5) broken = resumed_in_device_loop(broken);
  }
  for (Integrator* run : {&unbroken, &broken, &bare}) run->advance(until);
  CHECK(broken.steps() == unbroken.steps());
  CHECK(difference(broken.particles(), unbroken.particles()) == 0);
  CHECK(difference(without_tracers(unbroken.particles()), bare.particles()) == 0);
}

}  // namespace

TEST_CASE("tracers in a cluster agree with the host's in every order and precision",
          "[massless][slow]") {
  const auto [order, precision, tolerance] = GENERATE(table<Order, Precision, double>({
      {Order::fourth, Precision::double_single, 1e-7},
      {Order::fourth, Precision::double_, 1e-14},
      {Order::sixth, Precision::double_single, 1e-7},
      {Order::sixth, Precision::double_, 1e-14},
      {Order::eighth, Precision::double_, 1e-14},
  }));
  CAPTURE(order, precision);
  require_same_run(with_tracers(cluster(70), 50), softened_steps(1.0 / 64), 0.02, order, precision,
                   tolerance);
}

TEST_CASE("tracers in a field agree with the host's, with few stars or none", "[massless]") {
  const int stars = GENERATE(0, 1, 12);
  CAPTURE(stars);
  Particles start = with_tracers(stars > 1 ? cluster(stars) : Particles(), 60);
  if (stars == 1) start.add(0.3, {1, 0, 0}, {0, 1, 0});
  const IntegratorSettings settings =
      IntegratorSettings().set_max_step(1.0 / 64).add_field("nfw:mass=20,a=5");
  require_same_run(start, settings, -0.02, Order::sixth, Precision::double_, 1e-13);
}

TEST_CASE("tracers near sleeping and perturbed binaries feel their stars", "[massless][slow]") {
  require_same_run(encounters_with_tracers(), short_cycles(), 0.006, Order::fourth,
                   Precision::double_, 1e-6);
}

TEST_CASE("looks and checkpoints change no bit of tracers, nor they of stars", "[massless][slow]") {
  require_same_bits_whoever_looks(with_tracers(cluster(70), 90),
                                  softened_steps(1.0 / 32).add_field("plummer:mass=2,a=3"), 0.05);
}

TEST_CASE("lent tracers hit stars and escape as on the host", "[massless]") {
  Particles stars = with_tracers(cluster(20), 10);
  // It is too light to shorten the steps of those that hit it.
  stars.add(1e-12, {3, 0, 0}, {0, 0, 0});
  add_volley(stars, {3, 0, 0}, 5e-5, 5, 0.011);
  add_volley(stars, {0, 0, 40}, 1, 100, 0.01);
  stars.radius().assign(stars.size(), 1e-4);
  require_same_events(
      stars, softened_steps(1.0 / 128).set_collisions(Collisions::merge).set_escape_radius(40),
      0.02, 24);
}

TEST_CASE("tracers with radii of their own are let through a point star once", "[massless]") {
  Particles stars = parse("1e-12 3 0 0 0 0 0\n");
  add_volley(stars, {3, 0, 0}, 5e-3, 1, 0.03);
  stars.radius().assign(stars.size(), 1e-2);
  stars.radius()[0] = 0;
  require_same_events(stars, softened_steps(1.0 / 128).set_collisions(Collisions::stop), 0.06, 12);
}

TEST_CASE("escapers among lent tracers count from the cluster's centre", "[massless]") {
  Particles stars = with_tracers(parse("1 0 0 9 0 0 0\n"), 6);
  for (int row = 1; row < stars.size(); ++row) stars.position()[row][2] += 9;
  SECTION("tracers leave toward the origin") { add_volley(stars, {0, 0, -31}, 1, -100, 0.01); }
  SECTION("a star leaves") { stars.add(1e-3, {0, 0, -30}, {0, 0, -100}); }
  require_same_events(stars, softened_steps(1.0 / 128).set_escape_radius(40), 0.02, 1);
}

TEST_CASE("a tracer's steps are shortened in a deep passage, as on the host", "[massless]") {
  Particles stars = parse("1 0 0 0 0 0 0\n");
  // Its orbit is nearly a parabola.
  stars.add(0, {1, 0, 0}, {0, 1.414, 0});
  require_same_run(stars, {}, 0.5, Order::fourth, Precision::double_, 1e-13);
}

TEST_CASE("tracers in a cluster far out in a galaxy agree with the host's", "[massless][slow]") {
  const Precision precision = GENERATE(Precision::double_single, Precision::double_);
  Particles stars = with_tracers(cluster(34), 12);
  for (Vec3& position : stars.position()) position[0] += 8000;
  require_same_run(stars, softened_steps(1.0 / 16).add_field("logarithmic:v=200"), 0.07,
                   Order::fourth, precision, precision == Precision::double_ ? 1e-10 : 1e-6);
}

TEST_CASE("a tracer beyond the range of floats is left to the host", "[massless]") {
  Particles stars = with_tracers(cluster(40), 20);
  stars.add(0, {1e20, 0, 0}, {0, 0, 0});
  Integrator run = in_device_loop(stars, softened_steps(1.0 / 64),
                                  on_gpu(Order::fourth, Precision::double_single));
  run.advance(1.0 / 64);
  CHECK_THAT(run.particles().velocity().back()[0], WithinRel(-1e-40 / 64, 1e-6));
}

TEST_CASE("a star that flies far off does not make tracers depend on a resume",
          "[massless][slow]") {
  Particles stars = with_tracers(cluster(40), 30);
  stars.add(0.02, {4e4, 0, 0}, {1e8, 0, 0});
  const Options options = on_gpu(Order::sixth, Precision::double_single);
  Integrator unbroken = in_device_loop(stars, softened_steps(1.0 / 64), options);
  unbroken.advance(0.01);
  Integrator resumed = resumed_in_device_loop(unbroken);
  for (Integrator* run : {&unbroken, &resumed}) run->advance(0.02);
  CHECK(difference(resumed.particles(), unbroken.particles()) == 0);
}

TEST_CASE("a long run lends tracers while the host loop has the stars", "[massless][slow]") {
  const Particles stars = with_tracers(cluster(40), 1100);
  const IntegratorSettings settings = IntegratorSettings().set_max_step(1.0 / 1024);
  Integrator host(stars, settings, on_cpu(Order::fourth));
  host.advance(0.18);
  REQUIRE(host.steps() > 200000);
  Integrator lender(host.checkpoint(), on_gpu());
  lender.advance(0.1815);
  Integrator resumed(lender.checkpoint(), on_gpu());
  for (Integrator* run : {&host, &lender, &resumed}) run->advance(0.183);
  CHECK(lender.uses_device_loop());
  CHECK(lender.steps() == host.steps());
  CHECK(difference(lender.particles(), host.particles()) < 1e-10);
  CHECK(difference(lender.particles(), resumed.particles()) == 0);
}

TEST_CASE("many tracers agree with the host's", "[massless][.gpu]") {
  const Order order = GENERATE(Order::fourth, Order::sixth, Order::eighth);
  const int stars = GENERATE(100, 3000);
  CAPTURE(order, stars);
  const Particles all = with_tracers(cluster_with_binaries(stars, stars / 10), 30000);
  const IntegratorSettings settings = IntegratorSettings().add_field("plummer:mass=2,a=3");
  Integrator host(all, settings, on_cpu(order));
  Integrator device = in_device_loop(all, settings, on_gpu(order));
  host.advance(1.0 / 64);
  device.advance(1.0 / 64);
  const Particles expected = host.particles();
  const Particles found = device.particles();
  int apart = 0;
  for (int row = all.size() - 30000; row < all.size(); ++row) {
    const Vec3& a = found.velocity()[row];
    const Vec3& b = expected.velocity()[row];
    apart += std::hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]) < 1e-9 ? 0 : 1;
  }
  // One that dances with a hard binary is chaotic even in so short a time.
  CHECK(apart <= 5);
}

TEST_CASE("many tracers collide as on the host, and keep their bits", "[massless][.gpu]") {
  Particles stars = with_tracers(cluster_with_binaries(3000, 100), 20000);
  require_same_bits_whoever_looks(stars, {}, 0.15);
  stars.radius().assign(stars.size(), 1e-3);
  require_same_events(stars, IntegratorSettings().set_collisions(Collisions::merge), 0.125, 120);
}

}  // namespace kyoho::test
