#include "program/systems.hpp"

#include <cmath>
#include <sstream>

#include "kyoho/io.hpp"
#include "kyoho/models.hpp"
#include "kyoho/random.hpp"

namespace kyoho::test {

Particles parse(const std::string& text) {
  std::istringstream stream(text);
  return read_particles(stream, "stars", ReadSettings().set_note_handler([](const auto&) {}));
}

std::string text_of(const Particles& particles) {
  std::string text;
  write_particles(particles, [&](std::string_view piece) { text += piece; });
  return text;
}

Particles cluster(int count) { return plummer_sample(count, 7); }

Particles cluster_with_binaries(int count, int pairs) {
  Particles stars = cluster(count);
  Random random(3);
  for (int row = 0; row < pairs; ++row) {
    const double mass = stars.mass()[row];
    const double size = 0.2 * mass * std::pow(0.01, row / (pairs - 1.0));
    const Vec3 r = random.isotropic(size);
    const Vec3 v = random.isotropic(0.9 * std::sqrt(mass / size));
    stars.mass()[row] = 0.75 * mass;
    stars.add(0.25 * mass, stars.position()[row], stars.velocity()[row]);
    for (int k = 0; k < 3; ++k) {
      stars.position()[row][k] -= 0.25 * r[k];
      stars.velocity()[row][k] -= 0.25 * v[k];
      stars.position().back()[k] += 0.75 * r[k];
      stars.velocity().back()[k] += 0.75 * v[k];
    }
  }
  return stars;
}

Particles flight_through_a_binary(double miss) {
  Particles start = plummer(16);
  // The pair forms a group at its pericentre, and the star comes as it is widest.
  const std::array<Vec3, 3> places = {{{6.004, 0, 0}, {5.996, 0, 0}, {6, miss, -0.16}}};
  const std::array<Vec3, 3> velocities = {{{0, 2.65, 0}, {0, -2.65, 0}, {0, 0, 1.8}}};
  std::copy(places.begin(), places.end(), start.position().begin());
  std::copy(velocities.begin(), velocities.end(), start.velocity().begin());
  return start;
}

Particles crossing_in_a_disc(double miss) {
  constexpr double light = 1e-8;
  Particles disc;
  const auto add_on_circle = [&](double mass, double r, double angle) {
    const Vec3 unit{std::cos(angle), std::sin(angle), 0};
    disc.add(mass, {r * unit[0], r * unit[1], 0},
             {-unit[1] / std::sqrt(r), unit[0] / std::sqrt(r), 0});
  };
  disc.add(1, {}, {});
  disc.add(light, {0.3, 0, 0}, {0, std::sqrt(5.0), 0});
  add_on_circle(1e-3, 4, 1);
  for (int k = 0; k < 14; ++k) add_on_circle(light, 6 + 0.6 * k, 2.4 * k);
  disc.add(light, {0.06455356738, miss - 0.00321762641, -0.89655397905},
           {-1.05071400101, 0.05237208808, -0.07584133522});
  disc.radius().assign(disc.size(), 0);
  disc.radius()[1] = disc.radius().back() = 1e-3;
  return disc;
}

Particles eventful_cluster() {
  Particles stars = cluster_with_binaries(300, 4);
  for (int k = 0; k < 8; ++k) {
    // The first three are aimed at stars from both ends of the rows.
    const int aim = k % 2 == 0 ? 10 + k : 290 - k;
    stars.add(k < 2 ? 1e-3 : 0, stars.position()[aim], stars.velocity()[aim]);
    stars.position().back()[0] += 0.01;
    stars.velocity().back()[k < 3 ? 0 : 1] -= 1 + 0.1 * k;
  }
  stars.radius().assign(stars.size(), 1e-9);
  for (int row = 304; row < 307; ++row) stars.radius()[row] = 1e-4;
  return stars;
}

std::pair<double, double> elements_of(const Particles& particles, int first, int second) {
  double r2 = 0;
  double v2 = 0;
  double rv = 0;
  for (int k = 0; k < 3; ++k) {
    const double r = particles.position()[second][k] - particles.position()[first][k];
    const double v = particles.velocity()[second][k] - particles.velocity()[first][k];
    r2 += r * r;
    v2 += v * v;
    rv += r * v;
  }
  const double mass = particles.mass()[first] + particles.mass()[second];
  const double a = 1 / (2 / std::sqrt(r2) - v2 / mass);
  return {a, std::sqrt(std::max(1 - (r2 * v2 - rv * rv) / (mass * a), 0.0))};
}

Options on_cpu(Order order, Precision precision) {
  Options options;
  options.order = order;
  options.precision = precision;
  options.devices = "cpu";
  options.verbose = 0;
  return options;
}

double difference(const Particles& a, const Particles& b) {
  double largest = 0;
  for (int row = 0; row < a.size(); ++row) {
    for (int k = 0; k < 3; ++k) {
      for (const double gap : {a.position()[row][k] - b.position().at(row)[k],
                               a.velocity()[row][k] - b.velocity().at(row)[k]}) {
        if (std::isnan(gap) || std::abs(gap) > largest) largest = std::abs(gap);
      }
    }
  }
  return largest;
}

}  // namespace kyoho::test
