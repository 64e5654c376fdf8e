#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "integrator/encounter_scales.hpp"
#include "integrator/field_spec.hpp"
#include "integrator/group.hpp"
#include "integrator/schedule.hpp"
#include "kyoho/events.hpp"
#include "kyoho/options.hpp"
#include "kyoho/system.hpp"
#include "support/aligned_vector.hpp"

namespace kyoho {

inline constexpr double shortest_max_step = 0x1p-80;
inline constexpr double longest_max_step = 0x1p80;

inline bool is_valid_eta(double eta) { return eta >= 1e-12 && eta <= 1e6; }

/// What a run does beyond the Hermite steps of point masses.
struct RunRules {
  enum class Callback : std::int32_t { none, fixed, changing };

  bool regularise = false;
  std::vector<FieldSpec> fields;
  Callback callback = Callback::none;
  Collisions collisions = Collisions::none;
  double escape_radius = 0;      ///< 0: none
  bool states_constant = false;  ///< the particles came with G, and so are given back with it

  [[nodiscard]] bool has_fields() const { return !fields.empty() || callback != Callback::none; }
};

/// A row that is gone has no mass, but keeps its address among the sources if it had one.
enum class Fate : std::uint8_t { present, gone, gone_with_mass };

/// How the device loop has shared the stars with the host. The bits of the run depend on it.
struct DeviceShare {
  std::vector<std::uint8_t> on_device;  ///< by row; empty while the host loop has the run
  bool needs_double = false;
  bool is_resting = false;  ///< the host loop has this cycle, since the last had many hand-overs
  std::int64_t hand_overs = 0;  ///< the blocks of this cycle that had a star for the host

  [[nodiscard]] bool is_on_device(int row) const {
    return !on_device.empty() && on_device[row] != 0;
  }
};

struct Sphere {
  int row = 0;
  double radius = 0;
  Phase phase;
  Vec3 acceleration{};
};

/// Two stars that touch, in the system's frame.
struct Contact {
  double time;  ///< from the start of the cycle
  std::array<Sphere, 2> stars;
  std::array<int, 2> particles;  ///< the Hermite particles that they are, or are in
};

/// Everything that the rest of a run depends on.
///
/// Its clock always runs forward. A run into the past has its times and velocities reversed.
struct IntegratorState {
  Order order = Order::fourth;
  Precision precision = Precision::double_;
  ForceLaw law;
  double eta = 0;
  double max_step = 0;
  RunRules rules;

  std::int64_t snapshot = 0;
  double first_time = 0;  ///< where the run began, not reversed
  double direction = 1;
  double start_time = 0;  ///< of cycle 0; an edit of the particles begins the count again
  double time = 0;        ///< every block up to this time is done
  std::int64_t blocks = 0;
  std::int64_t steps = 0;
  std::int64_t group_steps = 0;
  double booked_energy = 0;  ///< what mergers, escapers and edits have added
  double energy_scale =
      0;  ///< of a cluster in a field; 0: errors are relative to the initial energy

  /// The Hermite particles: single stars and the centres of groups. Both have the same clock.
  Schedule schedule;
  Schedule massless;

  std::vector<std::int64_t> id;
  std::vector<double> mass;
  std::vector<double> radius;  ///< may be empty
  std::vector<Fate> fate;
  /// A Hermite particle as `Gravity` holds it: its id is the row, its mass includes G, and its time
  /// counts from the start of the cycle. A group takes the row of one of its stars.
  AlignedVector<Source> sources;

  EncounterScales scales;
  std::map<int, Group> groups;
  std::set<std::pair<int, int>> passing;  ///< rows that touch and were let through
  std::vector<Contact> contacts;          ///< found at the last block, and not yet dealt with
  DeviceShare share;

  [[nodiscard]] int size() const { return static_cast<int>(sources.size()); }
  /// As `Particles::label`.
  [[nodiscard]] std::string label(int row) const;
  /// 0 if there are no collisions.
  [[nodiscard]] double radius_of(int row) const {
    return rules.collisions == Collisions::none ? 0 : radius[row];
  }
  /// Whether a row is, or has been, one of the sources.
  [[nodiscard]] bool has_address(int row) const {
    return mass[row] > 0 || fate[row] == Fate::gone_with_mass;
  }
  /// G times the total mass.
  [[nodiscard]] double total_pull() const;
  /// Makes each particle a Hermite particle with no derivatives, at the start of a first cycle.
  void take_rows(const Particles& particles);
  void remove_row(int row);
  /// Whether the steps of these particles take note of their nearest neighbours.
  [[nodiscard]] bool follows_nearest(bool are_massless) const {
    return are_massless || rules.regularise || rules.has_fields() || law.softening == 0;
  }

  // Unless said otherwise, the times below count from the start of the cycle.
  [[nodiscard]] double tick_length() const { return max_step / ticks_per_cycle; }
  [[nodiscard]] double time_at(std::uint64_t tick) const {
    return static_cast<double>(tick) * tick_length();
  }
  [[nodiscard]] double step_at(int level) const { return time_at(ticks_of(level)); }
  /// The level of the longest step that is no longer than this.
  [[nodiscard]] int level_within(double step) const;
  /// No new particle gets a longer first step.
  [[nodiscard]] double longest_first_step() const;

  /// On the clock of `time`.
  [[nodiscard]] double clock_at(double in_cycle) const {
    return start_time + (static_cast<double>(schedule.cycle) * max_step + in_cycle);
  }
  [[nodiscard]] double time_of_last_block() const { return clock_at(time_at(schedule.tick)); }
  /// As the caller counts them. Adding 0 keeps -0 from showing.
  [[nodiscard]] double shown_time() const { return direction * time + 0.0; }
  [[nodiscard]] double physical_time(double in_cycle) const {
    return direction * clock_at(in_cycle) + 0.0;
  }
  /// A time on the clock as whole cycles and a remainder, which is exact because the largest step
  /// is a power of 2.
  [[nodiscard]] std::pair<std::int64_t, double> split_time(double moment) const;
  /// `time`, in the cycle.
  [[nodiscard]] double now() const;

  /// A Hermite particle's predicted position and derivatives, as many as the order.
  [[nodiscard]] std::array<Vec3, 8> motion_at(int row, double in_cycle) const;
  [[nodiscard]] Phase phase_at(int row, double in_cycle) const;
};

}  // namespace kyoho
