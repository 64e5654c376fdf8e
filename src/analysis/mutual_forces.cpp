#include <numeric>

#include "kyoho/analysis.hpp"
#include "settings.hpp"
#include "system_checks.hpp"

namespace kyoho {

Order order_for_potentials(const Options& options) {
  return kernel_file(options).empty() ? Order::acceleration : options.order;
}

MutualForces mutual_forces(const Particles& particles, const ForceLaw& law, Gravity& gravity) {
  particles.check();
  check(law);
  const int count = particles.size();
  std::vector<double> pull = particles.mass();
  for (double& mass : pull) mass *= law.constant;
  std::vector<std::int32_t> rows(count);
  std::iota(rows.begin(), rows.end(), 0);

  SourceArrays sources;
  Targets targets;
  sources.count = targets.count = count;
  sources.id = targets.id = rows.data();
  sources.position = targets.position = particles.position().front().data();
  sources.velocity = targets.velocity = particles.velocity().front().data();
  sources.mass = pull.data();
  // These enter only the snap and crackle, which are not read.
  targets.acceleration = targets.jerk = targets.velocity;
  targets.eps2 = law.softening * law.softening;
  Request request;
  request.nearest = targets.eps2 == 0;
  gravity.clear();
  gravity.store(0, sources);
  gravity.start(targets, request);

  MutualForces felt{
      std::vector<Vec3>(count), std::vector<Vec3>(count), std::vector<double>(count), {}};
  std::vector<std::int32_t> nearest(count, -1);
  Forces forces;
  forces.acceleration = felt.acceleration.front().data();
  forces.jerk = felt.jerk.front().data();
  forces.potential = felt.potential.data();
  if (request.nearest) forces.nearest = nearest.data();
  gravity.finish(forces);

  for (int row = 0; row < count && !felt.coincident; ++row) {
    const int other = nearest[row];
    if (other >= 0 && pull[row] + pull[other] > 0 &&
        particles.position()[row] == particles.position()[other]) {
      felt.coincident = {row, other};
    }
  }
  return felt;
}

}  // namespace kyoho
