#pragma once

#include <string>
#include <utility>

#include "kyoho/integrator.hpp"
#include "kyoho/options.hpp"

namespace kyoho::test {

/// Rows of m, x, y, z, vx, vy, vz.
inline constexpr const char* figure_eight =
    "1  0.97000436 -0.24308753 0  0.466203685  0.43236573 0\n"
    "1 -0.97000436  0.24308753 0  0.466203685  0.43236573 0\n"
    "1  0           0          0 -0.93240737  -0.86473146 0\n";
inline constexpr const char* pythagorean = "3 1 3 0 0 0 0\n4 -2 -1 0 0 0 0\n5 1 -1 0 0 0 0\n";

Particles parse(const std::string& text);
std::string text_of(const Particles& particles);

Particles cluster(int count);

/// A cluster whose first stars are split into eccentric pairs, from hard to very hard.
Particles cluster_with_binaries(int count, int pairs);

/// A small cluster, in which a star misses the centre of a binary by so much before t = 1/8.
Particles flight_through_a_binary(double miss);

/// A sun and a disc of very light bodies. Row 1 forms a group with the sun, and at t = 1.4 the last
/// row passes it at about this distance. Those two have radii of 1e-3.
Particles crossing_in_a_disc(double miss);

/// A cluster with binaries, radii and massless particles, large enough to be dealt to two ranks.
/// Two stars and a massless particle hit others before t = 0.1, and a few lie beyond a radius of 6.
Particles eventful_cluster();

/// The semi-major axis and the eccentricity of two rows' orbit, with G = 1.
std::pair<double, double> elements_of(const Particles& particles, int first, int second);

Options on_cpu(Order order, Precision precision = Precision::double_);

/// The Hermite steps alone.
inline IntegratorSettings unregularised() { return IntegratorSettings().set_regularisation(false); }

/// The largest difference in a coordinate of position or velocity; NaN if there is one.
double difference(const Particles& a, const Particles& b);

}  // namespace kyoho::test
