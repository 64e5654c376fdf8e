#pragma once

#include <algorithm>
#include <memory>
#include <set>
#include <vector>

#include "integrator/groups.hpp"
#include "integrator/loop_choice.hpp"

namespace kyoho {

/// The massive Hermite particles of a run, shared between the host and a `LoopDevice`.
///
/// The device has them all as sources, and steps those that need nothing but point masses and
/// built-in fields. The host *holds* the others. While the state is *split*, its schedule has only
/// those, and the sources of the rest are out of date. A binary that the device steps is asleep.
class DeviceStars {
 public:
  DeviceStars(IntegratorState& state, Groups& groups, const Options& options)
      : state_(state), groups_(groups), choice_(options) {}

  [[nodiscard]] LoopChoice& choice() { return choice_; }
  [[nodiscard]] bool is_split() const { return is_split_; }
  [[nodiscard]] LoopDevice& device() const { return *device_; }
  [[nodiscard]] const std::set<int>& held() const { return held_; }
  [[nodiscard]] int slot_of(int row) const { return slots_[row]; }
  [[nodiscard]] int slot_count() const { return static_cast<int>(rows_.size()); }
  /// The row in a slot, if the device steps it; otherwise -1.
  [[nodiscard]] int stepped_row(int slot) const;
  [[nodiscard]] std::int64_t massive_count() const {
    return std::count_if(state_.mass.begin(), state_.mass.end(),
                         [](double mass) { return mass > 0; });
  }
  /// For each row, whether it is a massive Hermite particle, wherever it is stepped.
  [[nodiscard]] std::vector<bool> massive_particles() const;
  /// The greatest coordinate of a massless target that floats can serve.
  [[nodiscard]] double farthest_target() const { return farthest_target_; }

  /// Returns false if the host loop is to take the run.
  bool split();
  /// Brings back every particle. With `before_block`, those that stepped at `clock` come as they
  /// were before.
  void make_whole(loop::Word clock, bool before_block);
  /// The same for their sources alone.
  void fetch_sources(loop::Word clock, bool before_block);
  /// Leaves a whole state to the host loop until the next split.
  void end_share();
  /// The state has been replaced.
  void forget();
  /// Sleeping binaries have changed in a whole state.
  void reload() { is_loaded_ = false; }

  /// The massless particles go on using the sources that the device showed them before the block
  /// that ends a cycle. This counts the times of those from the next cycle.
  void start_cycle_of_shown_stars();

  /// These take effect at the next launch.
  void store_held(int row);
  void remove(int row);
  void release(const std::vector<Schedule::Entry>& entries);
  /// Makes that launch now, for another kernel that reads the stars.
  void send_stores();

  /// Sets the command up for a launch, with the stores since the last.
  loop::Command& begin_command(loop::Task task, loop::Word clock, bool before_block);
  /// Takes in the sources that the last launch has sent, and returns them with their levels.
  std::vector<Schedule::Entry> take_handed();
  /// The host steps these from now on.
  void hold(const std::vector<Schedule::Entry>& entries);

  /// No block of the device comes before this.
  [[nodiscard]] loop::Word next_clock() const { return next_clock_; }
  void set_next_clock(loop::Word clock) { next_clock_ = clock; }
  /// As `loop::star_span2`.
  [[nodiscard]] double span2_of(int row, double time) const;
  /// The largest among the sleeping binaries.
  double widest_span2();

  [[nodiscard]] loop::Word clock_at(std::uint64_t tick) const {
    return static_cast<loop::Word>(state_.schedule.cycle) * ticks_per_cycle + tick;
  }
  [[nodiscard]] loop::Word clock_of(double time) const {
    return clock_at(static_cast<std::uint64_t>(time / state_.tick_length()));
  }

 private:
  bool open();
  void load();
  [[nodiscard]] loop::Word* record_of(int row) const;
  void write(int row, int level);
  void note_store(int row);
  /// Returns its level.
  int read(int row);

  IntegratorState& state_;
  Groups& groups_;
  LoopChoice choice_;
  std::unique_ptr<LoopDevice> device_;
  bool is_declined_ = false;
  bool is_loaded_ = false;
  bool is_split_ = false;

  double farthest_target_ = 0;
  std::vector<int> slots_;  ///< by row; -1 for a massless one
  std::vector<int> rows_;   ///< by slot; -1 for none
  std::set<int> held_;
  std::vector<int> stored_;  ///< slots
  bool stores_all_ = false;
  loop::Word next_clock_ = 0;
  std::optional<double> widest_asleep_;
};

/// Whether a clock is after another, which is less than a thousand largest steps from it.
inline bool is_after(loop::Word clock, loop::Word other) {
  return static_cast<std::int64_t>(clock - other) > 0;
}

}  // namespace kyoho
