#include "kyoho/system.hpp"

#include <cmath>
#include <numeric>

#include "call/refusal.hpp"
#include "kyoho/limits.hpp"
#include "support/text.hpp"
#include "support/vectors.hpp"
#include "system_checks.hpp"

namespace kyoho {

bool are_same_units(double one, double other) { return std::abs(one / other - 1) <= 1e-3; }

struct Particles::Columns {
  std::int64_t snapshot = 0;
  double time = 0;
  std::optional<double> constant;
  std::vector<std::int64_t> id;
  std::vector<double> mass;
  std::vector<Vec3> position;
  std::vector<Vec3> velocity;
  std::vector<double> radius;
};

Particles::Particles(int count) : columns_(std::make_unique<Columns>()) {
  check_count("particle count", count, max_targets);
  id().resize(count);
  std::iota(id().begin(), id().end(), 1);
  mass().resize(count);
  position().resize(count);
  velocity().resize(count);
}

Particles::~Particles() = default;
Particles::Particles(const Particles& other)
    : columns_(std::make_unique<Columns>(*other.columns_)) {}
Particles::Particles(Particles&& other) noexcept = default;
Particles& Particles::operator=(const Particles& other) { return *this = Particles(other); }
Particles& Particles::operator=(Particles&& other) noexcept = default;

void Particles::add(double mass, const Vec3& position, const Vec3& velocity) {
  columns_->id.push_back(size() + 1);
  columns_->mass.push_back(mass);
  columns_->position.push_back(position);
  columns_->velocity.push_back(velocity);
  if (!radius().empty()) radius().push_back(0);
}

void Particles::add(const Particles& others) {
  const Columns added = *others.columns_;
  std::optional<double>& constant = columns_->constant;
  if (constant && added.constant && !are_same_units(*constant, *added.constant)) {
    throw Error(Status::bad_argument, "the particles are in different units: G is " +
                                          spell(*constant) + " and " + spell(*added.constant));
  }
  if (!constant) constant = added.constant;
  const auto append = [](auto& to, const auto& from) {
    to.insert(to.end(), from.begin(), from.end());
  };
  if (!added.radius.empty()) radius().resize(size());
  append(id(), added.id);
  append(mass(), added.mass);
  append(position(), added.position);
  append(velocity(), added.velocity);
  append(radius(), added.radius);
  if (!radius().empty()) radius().resize(size());
}

void Particles::remove(const std::vector<int>& rows) {
  if (rows.empty()) return;
  std::vector<bool> is_removed(size());
  for (const int row : rows) {
    check_row(*this, row);
    is_removed[row] = true;
  }
  const auto thin = [&](auto& column) {
    std::size_t kept = 0;
    for (std::size_t row = 0; row < column.size(); ++row) {
      if (row >= is_removed.size() || !is_removed[row]) column[kept++] = column[row];
    }
    column.resize(kept);
  };
  thin(id());
  thin(mass());
  thin(position());
  thin(velocity());
  thin(radius());
}

int Particles::size() const { return static_cast<int>(columns_->mass.size()); }

std::vector<std::int64_t>& Particles::id() { return columns_->id; }
std::vector<double>& Particles::mass() { return columns_->mass; }
std::vector<Vec3>& Particles::position() { return columns_->position; }
std::vector<Vec3>& Particles::velocity() { return columns_->velocity; }
const std::vector<std::int64_t>& Particles::id() const { return columns_->id; }
const std::vector<double>& Particles::mass() const { return columns_->mass; }
const std::vector<Vec3>& Particles::position() const { return columns_->position; }
const std::vector<Vec3>& Particles::velocity() const { return columns_->velocity; }
std::vector<double>& Particles::radius() { return columns_->radius; }
const std::vector<double>& Particles::radius() const { return columns_->radius; }

double Particles::time() const { return columns_->time; }
void Particles::set_time(double time) { columns_->time = time; }
std::int64_t Particles::snapshot() const { return columns_->snapshot; }
void Particles::set_snapshot(std::int64_t number) { columns_->snapshot = number; }

std::optional<double> Particles::gravitational_constant() const { return columns_->constant; }

void Particles::set_gravitational_constant(std::optional<double> constant) {
  if (constant) kyoho::check(ForceLaw{0, *constant});
  columns_->constant = constant;
}

void Particles::check() const {
  const Columns& all = *columns_;
  const std::size_t count = all.mass.size();
  if (count == 0) throw Error(Status::bad_argument, "there are no particles");
  if (count > max_targets) {
    throw Error(Status::over_limit, "more than " + std::to_string(max_targets) + " particles");
  }
  if (all.id.size() != count || all.position.size() != count || all.velocity.size() != count) {
    throw Error(Status::bad_argument, "id, mass, position and velocity differ in length");
  }
  if (!all.radius.empty() && all.radius.size() != count) {
    throw Error(Status::bad_argument, "mass and radius differ in length");
  }
  if (!std::isfinite(all.time)) throw Error(Status::bad_argument, "the time is not finite");
  for (int row = 0; row < static_cast<int>(count); ++row) {
    const auto require = [&](bool holds, const char* fault) {
      if (!holds) throw Error(Status::bad_argument, label(row) + fault);
    };
    require(std::isfinite(all.mass[row]), ": the mass is not finite");
    require(all.mass[row] >= 0, ": the mass is negative");
    require(is_finite(all.position[row]), ": the position is not finite");
    require(is_finite(all.velocity[row]), ": the velocity is not finite");
    if (all.radius.empty()) continue;
    require(std::isfinite(all.radius[row]), ": the radius is not finite");
    require(all.radius[row] >= 0, ": the radius is negative");
  }
}

std::string Particles::label(int row) const { return particle_label(id().at(row), row); }

std::string particle_label(std::int64_t id, int row) {
  return "id " + std::to_string(id) + " (row " + std::to_string(row + 1) + ")";
}

void check_row(const Particles& particles, int row) {
  if (row >= 0 && row < particles.size()) return;
  throw Error(Status::bad_argument, "there is no row " + std::to_string(row) + " among " +
                                        std::to_string(particles.size()) +
                                        " particles, counted from 0");
}

void check(const ForceLaw& law) {
  if (!std::isfinite(law.softening * law.softening) || law.softening < 0) {
    throw Error(Status::bad_setting,
                "the softening must be a finite length of 0 or more, not " + spell(law.softening));
  }
  if (!std::isfinite(law.constant) || law.constant <= 0) {
    throw Error(Status::bad_setting, "G must be finite and above 0, not " + spell(law.constant));
  }
}

}  // namespace kyoho
