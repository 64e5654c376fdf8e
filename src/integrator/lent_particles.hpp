#pragma once

#include <array>
#include <functional>
#include <memory>
#include <vector>

#include "devices/massless_device.hpp"
#include "integrator/loop_choice.hpp"

namespace kyoho {

/// The massless particles that are lent to a GPU, which takes their ordinary steps.
///
/// The run never depends on which particles are lent, so a checkpoint knows nothing of it. A lent
/// particle is not in the state's schedule, and its source is out of date.
class LentParticles {
 public:
  struct Stepped {
    int count;
    std::vector<Schedule::Entry> left;  ///< unstepped, and back in the schedule
  };

  LentParticles(IntegratorState& state, const LoopChoice& choice)
      : state_(state), choice_(choice) {}

  [[nodiscard]] bool is_in_use() const { return device_ != nullptr; }
  [[nodiscard]] double seconds() const { return seconds_; }
  /// Of those whose steps are of this level or shorter.
  [[nodiscard]] int count_from(int level) const;
  [[nodiscard]] bool is_empty() const { return deepest_ < 0; }
  /// Of their next block.
  [[nodiscard]] std::uint64_t next_tick() const;

  /// Returns whether the GPU is ready.
  bool open();
  /// Lends those of the first `due` in the schedule that `goes` picks. A step must follow.
  void lend(int due, const std::function<bool(const Schedule::Entry&)>& goes);
  /// `launch` gets the GPU and the number of records that it is to take in.
  Stepped step(int coarsest_level,
               const std::function<massless::Outcome(MasslessDevice&, int)>& launch);
  /// The state has moved on to that block.
  void finish_block() { is_in_doubt_ = false; }
  void refuse_if_lost() const;

  /// Brings back those whose steps are of this level or shorter.
  void recall_from(int level) { recall({level + 1, {}, 0}); }
  /// Between cycles, brings back those outside a sphere.
  void recall_beyond(const Vec3& centre, double radius2) {
    recall({massless::depth_count, {centre[0], centre[1], centre[2]}, radius2});
  }
  /// Brings every particle back, and sorts the schedule by `goes_before`.
  void make_whole();
  /// The same, and lets the GPU go.
  void close();
  /// The state has been replaced.
  void forget();

  /// An order of the schedule that does not depend on who was lent.
  static bool goes_before(const Schedule::Entry& a, const Schedule::Entry& b) {
    return a.level != b.level ? a.level > b.level : a.row < b.row;
  }

 private:
  template <class Call>
  void call_device(const Call& call);
  void recall(const massless::Recall& recall);
  /// Takes those records' particles out of the counts, and returns them in order.
  std::vector<Schedule::Entry> read_records(int records);
  std::vector<Schedule::Entry> take_back(int records);
  void find_deepest();

  IntegratorState& state_;
  const LoopChoice& choice_;
  std::unique_ptr<MasslessDevice> device_;
  int rows_ = 0;  ///< that it has room for
  bool is_declined_ = false;
  /// Set from a call of the GPU until the state has caught up. The host has no copy to go back to.
  bool is_in_doubt_ = false;
  double seconds_ = 0;

  std::array<int, deepest_level + 1> counts_{};  ///< by level
  int deepest_ = -1;                             ///< level that has any
  int stored_ = 0;                               ///< records that the next step takes in
};

}  // namespace kyoho
