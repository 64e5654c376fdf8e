#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "kyoho/error.hpp"
#include "kyoho/export.h"
#include "kyoho/particles.hpp"

namespace kyoho {

/// A system at one time, as one array for each quantity. A particle's identity is its row; ids are
/// labels and may repeat. An object that was moved from may only be assigned to or destroyed.
class KYOHO_API Particles {
 public:
  /// So many massless particles at rest at the origin, with ids from 1, at time 0.
  explicit Particles(int count = 0);
  ~Particles();
  Particles(const Particles& other);
  Particles(Particles&& other) noexcept;
  Particles& operator=(const Particles& other);
  Particles& operator=(Particles&& other) noexcept;

  /// Appends a particle, whose id is its row counted from 1.
  void add(double mass, const Vec3& position, const Vec3& velocity = {});
  /// Appends all of another system's particles, with their ids, and takes its G if this states
  /// none. Throws if the two state different units.
  void add(const Particles& others);
  /// Takes these rows out. The others keep their order.
  void remove(const std::vector<int>& rows);
  [[nodiscard]] int size() const;

  [[nodiscard]] std::vector<std::int64_t>& id();
  [[nodiscard]] std::vector<double>& mass();
  [[nodiscard]] std::vector<Vec3>& position();
  [[nodiscard]] std::vector<Vec3>& velocity();
  /// For collisions. It is empty if the particles have none.
  [[nodiscard]] std::vector<double>& radius();
  [[nodiscard]] const std::vector<std::int64_t>& id() const;
  [[nodiscard]] const std::vector<double>& mass() const;
  [[nodiscard]] const std::vector<Vec3>& position() const;
  [[nodiscard]] const std::vector<Vec3>& velocity() const;
  [[nodiscard]] const std::vector<double>& radius() const;

  [[nodiscard]] double time() const;
  void set_time(double time);
  /// The system's number in a series of snapshots.
  [[nodiscard]] std::int64_t snapshot() const;
  void set_snapshot(std::int64_t number);
  /// G in the particles' units, if they state it, as a physical model does. Files keep it, and an
  /// `Integrator` or a `Description` uses it unless its settings give G.
  [[nodiscard]] std::optional<double> gravitational_constant() const;
  /// Throws unless it is unset, or finite and above 0.
  void set_gravitational_constant(std::optional<double> constant);

  /// Throws unless there are particles, the arrays have one length, every number is finite and no
  /// mass or radius is negative.
  void check() const;
  /// How messages name a row: "id 7 (row 3)", with rows counted from 1.
  [[nodiscard]] std::string label(int row) const;

 private:
  struct __attribute__((visibility("hidden"))) Columns;
  std::unique_ptr<Columns> columns_;
};

/// Whether two values of G agree to 0.1%. Tables of constants differ in their later digits, and
/// files get rounded.
KYOHO_API bool are_same_units(double one, double other);

/// The two numbers of Newton's law with Plummer's softening.
struct ForceLaw {
  double softening = 0;  ///< a length, not squared
  double constant = 1;   ///< G, in the units of the particles
};

}  // namespace kyoho
