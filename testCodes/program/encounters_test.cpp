// Regularised close encounters, and massless particles.
#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "integrator/checkpoint_format.hpp"
#include "kyoho/integrator.hpp"
#include "kyoho/models.hpp"
#include "kyoho/random.hpp"
#include "program/plain_integration.hpp"
#include "program/systems.hpp"
#include "support/catch.hpp"

namespace kyoho::test {
namespace {

Particles regularised(const Particles& start, double until, Order order = Order::fourth) {
  Integrator run(start, {}, on_cpu(order));
  run.advance(until);
  return run.particles();
}

/// A circular binary of unit size and mass, inclined by 60 degrees to a circular companion.
Particles kozai_triple(double inner_mass, double companion, double distance) {
  Particles three;
  const double tilt = M_PI / 3;
  // A trace of eccentricity starts the cycle.
  const double speed = 1.005;
  three.add(1 - inner_mass, {-inner_mass, 0, 0},
            {0, -inner_mass * speed * std::cos(tilt), -inner_mass * speed * std::sin(tilt)});
  three.add(
      inner_mass, {1 - inner_mass, 0, 0},
      {0, (1 - inner_mass) * speed * std::cos(tilt), (1 - inner_mass) * speed * std::sin(tilt)});
  three.add(companion, {distance, 0, 0}, {0, std::sqrt((1 + companion) / distance), 0});
  return three;
}

/// Splits a row into a pair at the apocentre of its orbit. The second star goes to the end.
void make_binary(Particles& stars, int row, const Vec3& separation, const Vec3& direction,
                 double eccentricity) {
  const double mass = stars.mass()[row];
  const double speed = std::sqrt(mass * (1 - eccentricity) /
                                 std::hypot(separation[0], separation[1], separation[2]));
  stars.mass()[row] = mass / 2;
  stars.add(mass / 2, stars.position()[row], stars.velocity()[row]);
  for (int k = 0; k < 3; ++k) {
    stars.position()[row][k] -= separation[k] / 2;
    stars.position().back()[k] += separation[k] / 2;
    stars.velocity()[row][k] -= speed * direction[k] / 2;
    stars.velocity().back()[k] += speed * direction[k] / 2;
  }
}

}  // namespace

TEST_CASE("two bodies keep their orbit, however close they pass") {
  Integrator ten_orbits(
      parse("1 0 0 0 0 0 0\n0.001 1.9999989999999999 0 0 0 0.0007074604231082593 0\n"), {},
      on_cpu(Order::fourth));
  ten_orbits.advance(62.800460687587076);
  const Particles end = ten_orbits.particles();
  CHECK_THAT(end.position()[1][0] - end.position()[0][0], WithinAbs(1.999999, 1e-13));

  // Bound and not, at a distance of 1e-8 and head on.
  const double across = GENERATE(7e-5, 0.0);
  const double along = GENERATE(0.0, 1.5);
  Particles pair;
  pair.add(0.5, {0.5, 0, 0}, {-along, across, 0});
  pair.add(0.5, {-0.5, 0, 0}, {along, -across, 0});
  Integrator run(pair, {}, on_cpu(Order::fourth));
  run.advance(2.2);
  CHECK(std::abs(run.energy_error()) < 1e-12);
  run.advance(0);
  CHECK(difference(run.particles(), pair) < 1e-10);
}

TEST_CASE("the Pythagorean problem ends with its known binary, in any units") {
  const auto [length, mass, constant] =
      GENERATE(table<double, double, double>({{1, 1, 1}, {3e18, 2e33, 6.674e-8}}));
  Particles start = parse(pythagorean);
  for (double& value : start.mass()) value *= mass;
  for (Vec3& x : start.position()) x = {length * x[0], length * x[1], 0};
  const double speed = std::sqrt(constant * mass / length);
  Integrator run(start, IntegratorSettings().set_gravitational_constant(constant),
                 on_cpu(Order::fourth));
  run.advance(100 * length / speed);
  Particles end = run.particles();
  CHECK_THAT(end.position()[0][1], WithinRel(68.527351 * length, 1e-3));
  for (double& value : end.mass()) value *= constant;
  CHECK_THAT(elements_of(end, 1, 2).first, WithinRel(0.55249489 * length, 1e-3));
  CHECK_THAT(elements_of(end, 1, 2).second, WithinRel(0.98871, 1e-4));
}

TEST_CASE("random systems of a few bodies agree with a plain integration", "[slow]") {
  const int seed = GENERATE(range(0, 12));
  Random random(seed);
  Particles start;
  for (int k = 0, count = 3 + seed % 4; k < count; ++k) {
    // Drawn one by one, since compilers evaluate arguments in different orders.
    const double mass = std::pow(10, random.uniform(k < 2 ? -1 : -12, 0));
    const Vec3 position = random.isotropic(random.uniform(0.2, 1));
    start.add(mass, position, random.isotropic(0.5));
  }
  // Some encounters magnify the last bit of the input 1e8 times, and so any rounding.
  Particles nudged = start;
  for (Vec3& x : nudged.position()) {
    for (double& value : x) value = std::nextafter(value, random.uniform(-1, 1) * 1e9);
  }
  const Particles exact = plainly_evolved(start, 1.5);
  const double last_bit = difference(plainly_evolved(nudged, 1.5), exact);
  CAPTURE(seed, last_bit);
  CHECK(difference(regularised(start, 1.5), exact) < 2e-10 + 1000 * last_bit);
}

TEST_CASE("a Kozai cycle reaches its eccentricity, whether or not the binary is averaged",
          "[slow]") {
  // The first companion is too near for averaging. The second needs ten billion revolutions.
  const auto [companion, distance] = GENERATE(table<double, double>({{1e4, 300}, {1, 3000}}));
  const double cycle = 14 * std::pow(distance, 3) / companion;
  Integrator run(kozai_triple(1e-9, companion, distance),
                 IntegratorSettings().set_max_step(cycle / 100), on_cpu(Order::fourth));
  double largest = 0;
  for (int k = 1; k <= 150; ++k) {
    run.advance(k * cycle / 400);
    largest = std::max(largest, elements_of(run.particles(), 0, 1).second);
  }
  CHECK_THAT(largest, WithinRel(0.764, 0.01));
}

TEST_CASE("a stable triple in a cluster costs little, and keeps its Kozai cycles") {
  Particles stars = cluster(30);
  const Particles triple = kozai_triple(0.01, 1, 12);
  for (int k = 0; k < 3; ++k) {
    Vec3 x = triple.position()[k];
    Vec3 v = triple.velocity()[k];
    for (int axis = 0; axis < 3; ++axis) {
      x[axis] = 1e-6 * x[axis] + 1;
      v[axis] = 10 * (v[axis] - triple.velocity()[2][axis] / 2);
    }
    stars.add(1e-4 * triple.mass()[k], x, v);
  }
  Integrator run(stars, {}, on_cpu(Order::fourth));
  double largest = 0;
  for (int k = 1; k <= 200; ++k) {
    run.advance(k / 200.0);
    largest = std::max(largest, elements_of(run.particles(), 30, 31).second);
  }
  CHECK_THAT(largest, WithinRel(0.764, 0.05));
  CHECK(std::abs(run.energy_error()) < 1e-5);
}

TEST_CASE("a lasting triple that fails the test of stability rests, and wakes again", "[slow]") {
  Particles stars = cluster(30);
  stars.add(2e-3, {1, 0, 0}, {0, 0.5, 0});
  // The inner orbit is retrograde, and would take 1e8 steps in a unit of time.
  make_binary(stars, 30, {3.4e-6, 0, 0}, {0, 1, 0}, 0);
  make_binary(stars, 30, {0, 1e-6, 0}, {1, 0, 0}, 0);
  Integrator run(stars, {}, on_cpu(Order::fourth));
  const auto steps_until = [&](double time) {
    run.advance(time);
    const std::string bytes = run.checkpoint().bytes();
    run = Integrator(Checkpoint::from_bytes(bytes, "saved"), on_cpu(Order::fourth));
    return decode_checkpoint(bytes, "saved").state.group_steps;
  };
  const std::int64_t before_rest = steps_until(1);
  CHECK(before_rest < 150'000);
  CHECK(steps_until(2) < before_rest + 5000);
  CHECK(steps_until(7) > before_rest + 30'000);
  CHECK_THAT(elements_of(run.particles(), 30, 32).first, WithinRel(1e-6, 0.15));
  CHECK(std::abs(run.energy_error()) < 1e-5);
}

TEST_CASE("two hard binaries on an orbit about each other keep the energy", "[slow]") {
  Particles stars = cluster(200);
  stars.add(0.16, {3, 0, 0}, {0, 0.5, 0});
  make_binary(stars, 200, {0.13, 0, 0}, {0, 1, 0}, GENERATE(0.5, 0.6));
  make_binary(stars, 200, {0, 0.005, 0}, {0, 0, 1}, 0.8);
  make_binary(stars, 201, {0.006, 0.008, 0}, {-0.8, 0.6, 0}, 0.8);
  Integrator run(stars, {}, on_cpu(Order::fourth));
  run.advance(1);
  CHECK(std::abs(run.energy_error() * run.totals().energy()) < 8e-6);
}

TEST_CASE("a tide does not drive a group's members away from its centre") {
  Particles stars = cluster(30);
  make_binary(stars, 7, {0.012, 0, 0}, {0, 1, 0}, 0);
  Integrator first(stars, IntegratorSettings().set_eta(0.001), on_cpu(Order::fourth));
  SavedRun saved = decode_checkpoint(first.checkpoint().bytes(), "saved");
  // This stands for rounding, which would grow to any size in a long-lived binary.
  for (Member& member : saved.state.groups.at(7).members) member.phase.position[0] += 1e-9;
  Integrator run(Checkpoint::from_bytes(encode_checkpoint(saved.state, saved.record), "saved"),
                 on_cpu(Order::fourth));
  run.advance(0.25);
  const Group group = decode_checkpoint(run.checkpoint().bytes(), "saved").state.groups.at(7);
  REQUIRE(group.members.size() == 2);
  CHECK_THAT(group.members[0].phase.position[0] + group.members[1].phase.position[0],
             WithinAbs(2e-9, 1e-13));
}

TEST_CASE("a star that flies through the empty centre of a binary does not stall") {
  const Order order = GENERATE(Order::fourth, Order::sixth);
  const double miss = GENERATE(1e-3, 0.0);
  const Particles start = flight_through_a_binary(miss);
  Integrator run(start, {}, on_cpu(order, Precision::double_single));
  run.advance_briefly(0.125);
  CAPTURE(order, miss);
  REQUIRE(run.time() == 0.125);
  CHECK(run.blocks() < 1000);
  CHECK(difference(run.particles(), plainly_evolved(start, 0.125)) < 2e-4);
}

TEST_CASE("a wide group is not misled by a perturber that takes far shorter steps") {
  const double start = GENERATE(0.001, 0.003, 0.011, 0.014);
  CAPTURE(start);
  Particles stars = plummer(70, 7);
  const auto add_binary = [&](double first, double second, double height, double size) {
    const double mass = first + second;
    const double speed = std::sqrt(mass / size);
    stars.add(first, {-size * second / mass, 3, height}, {0, -speed * second / mass, 0});
    stars.add(second, {size * first / mass, 3, height}, {0, speed * first / mass, 0});
  };
  add_binary(0.03, 0.03, 0, 0.015);
  add_binary(0.02, 0.01, 0.06, 5e-5);
  // It feels each revolution of the tight binary as it flies past.
  stars.add(0.01, {3e-4, 3 - start, 0.06}, {0, 6, 0});
  Integrator run(stars, {}, on_cpu(Order::eighth));
  run.advance(0.004);
  CHECK(std::abs(run.energy_error()) < 2e-6);
}

TEST_CASE("a light member of a group is deflected by a light body that passes it") {
  const Order order = GENERATE(Order::fourth, Order::sixth, Order::eighth);
  const double miss = GENERATE(0.0, 1e-3, 1e-2);
  CAPTURE(order, miss);
  const Particles start = crossing_in_a_disc(miss);
  // Only that passage takes the member out of the plane.
  const double expected = plainly_evolved(start, 1.6).velocity()[1][2];
  CHECK_THAT(regularised(start, 1.6, order).velocity()[1][2],
             WithinRel(expected, order == Order::fourth ? 0.2 : 0.01));
}

TEST_CASE("Hermite steps alone follow a passage of two light bodies beside a heavy one") {
  Integrator run(crossing_in_a_disc(0), unregularised().set_eta(0.1), on_cpu(Order::eighth));
  run.advance_briefly(1.6);
  CHECK(run.time() == 1.6);
}

TEST_CASE("large stars form no groups that are as wide as their spacing") {
  Particles stars = cluster(40);
  stars.radius().assign(40, 0.03);
  Integrator run(stars, {}, on_cpu(Order::fourth));
  Integrator colliding(stars, IntegratorSettings().set_collisions(Collisions::stop),
                       on_cpu(Order::fourth));
  colliding.advance(1);
  REQUIRE(colliding.was_stopped());
  run.advance(colliding.time());
  CHECK(difference(colliding.particles(), run.particles()) < 1e-5);
}

TEST_CASE("binaries in a cluster follow a plain integration", "[slow]") {
  const Order order = GENERATE(Order::fourth, Order::sixth, Order::eighth);
  Particles start = cluster(9);
  // A binary, and a star that passes it closely.
  start.add(0.02, {0.1, 0.003, 0}, {1.6, 0, 0.1});
  start.add(0.03, {0.1, -0.002, 0}, {-1.1, 0, 0});
  start.add(0.04, {0.1, 0.025, 0.015}, {0, 0, -1});
  start.add(0, {0.12, 0, 0.01}, {0, 1, -1});
  static const Particles exact = plainly_evolved(start, 0.03);
  CAPTURE(order);
  CHECK(difference(regularised(start, 0.03, order), exact) < 1e-3);
}

TEST_CASE("a cluster with binaries keeps its energy, and its bits wherever it is seen or saved") {
  const Order order = GENERATE(Order::fourth, Order::sixth, Order::eighth);
  Particles start = cluster_with_binaries(40, 10);
  start.add(0, start.position()[0], {0, 0, 0});
  start.position().back()[0] += 0.02;
  Integrator unbroken(start, {}, on_cpu(order, Precision::double_single));
  unbroken.advance(2);
  const double binding = -unbroken.totals().energy();
  CHECK(std::abs(unbroken.energy_error()) * binding < 1e-5);

  Integrator run(start, {}, on_cpu(order, Precision::double_single));
  for (Random random(1); run.time() < 2;) {
    run.advance(std::min(run.time() + random.uniform(0, 0.1), 2.0));
    run.particles();
    run = Integrator(Checkpoint::from_bytes(run.checkpoint().bytes(), "saved"), on_cpu(order));
  }
  CHECK(run.checkpoint().bytes() == unbroken.checkpoint().bytes());
}

TEST_CASE("massless particles leave every bit of the others alone") {
  const Particles start = GENERATE(parse(figure_eight), cluster_with_binaries(40, 10));
  Particles crowded = cluster(100);
  for (double& mass : crowded.mass()) mass = 0;
  for (Vec3& x : crowded.position()) x[2] += 0.3;
  crowded.add(start);
  Particles end = regularised(crowded, 1.1);
  std::vector<int> massless(100);
  std::iota(massless.begin(), massless.end(), 0);
  end.remove(massless);
  CHECK(difference(end, regularised(start, 1.1)) == 0);
}

TEST_CASE("massless particles among the stars of a group keep their accuracy", "[slow]") {
  const Order order = GENERATE(Order::fourth, Order::eighth);
  Particles start = cluster(12);
  for (Vec3& x : start.position()) x = {3000 * x[0], 3000 * x[1], 3000 * x[2]};
  for (Vec3& v : start.velocity()) v = {};
  start.add(0.5, {0.5, 0, 0}, {0, 0.5, 0});
  start.add(0.5, {-0.5, 0, 0}, {0, -0.5, 0});
  // One passes the centre of mass, and one is a planet of the first star.
  start.add(0, {1e-4, 0, 0.1}, {0, 0, -1});
  start.add(0, {0.6, 0, 0}, {0, 0.5, std::sqrt(5)});
  static const Particles exact = plainly_evolved(start, 0.3);
  Integrator run(start, {}, on_cpu(order, Precision::double_single));
  run.advance(0.3);
  CHECK(run.steps() < 1000);
  CHECK(difference(run.particles(), exact) < 1e-3);
}

TEST_CASE("a massless comet keeps its energy in a deep passage, or the run ends and names it") {
  const Order order = GENERATE(Order::fourth, Order::eighth);
  const auto start = [](double pericentre) {
    Particles stars = parse("1 0.01 0 0 0 0 0\n1e-15 50 0 0 0 0.14 0\n");
    stars.add(0, {0.01, 2 - pericentre, 0}, {0, 0, std::sqrt(pericentre / (2 - pericentre))});
    return stars;
  };
  CHECK_THAT(elements_of(regularised(start(1e-6), 6, order), 0, 2).first, WithinAbs(1, 1e-4));

  Integrator run(start(GENERATE(1e-8, 0.0)), {}, on_cpu(order));
  CHECK_THROWS_WITH(run.advance(6), ContainsSubstring("id 3 (row 3) passes id 1 (row 1)"));
  run.set_mass(2, 1e-20);
  run.advance(6);
  CHECK_THAT(elements_of(run.particles(), 0, 2).first, WithinAbs(1, 1e-3));
}

TEST_CASE(
    "a massless planet that a cluster's run cannot follow is named, and a little mass mends it") {
  // Its star is single and the orbit very fast, or the star jumps with the drift of its binary.
  const auto [binary, size] = GENERATE(table<double, double>({{0, 1e-7}, {0.01, 2e-4}}));
  Particles stars = cluster(30);
  if (binary > 0) make_binary(stars, 7, {binary, 0, 0}, {0, 1, 0}, 0);
  const int planet = stars.size();
  stars.add(0, stars.position()[7], stars.velocity()[7]);
  stars.position()[planet][0] += size;
  stars.velocity()[planet][1] += std::sqrt(stars.mass()[7] / size);
  Integrator run(stars, {}, on_cpu(Order::fourth));
  CHECK_THROWS_WITH(run.advance(0.25),
                    ContainsSubstring(stars.label(planet) + " orbits id 8 (row 8)"));
  run.set_mass(planet, 1e-15);
  run.advance(0.25);
  CHECK_THAT(elements_of(run.particles(), 7, planet).first, WithinRel(size, 0.01));
}

TEST_CASE("a satellite far from the origin does not stall") {
  Integrator run(parse("1.989e+30 0 0 0 0 0 0\n5.972e+24 0 1.496e+11 0 -29780 0 0\n"
                       "7.35e+22 0 1.499844e+11 0 -30802 0 0\n0 0 1.49593e+11 0 -22234 0 0\n"),
                 IntegratorSettings().set_gravitational_constant(6.674e-11).set_eta(0.07),
                 on_cpu(Order::eighth));
  run.advance(864000);
  CHECK(run.steps() < 30000);
  CHECK_THAT(run.particles().position()[3][0], WithinAbs(-25603608801.8, 20));
  CHECK_THAT(run.particles().position()[3][1], WithinAbs(147398050117.2, 20));
}

}  // namespace kyoho::test
