#include "integrator/ensemble_round.hpp"

#include <algorithm>
#include <atomic>
#include <deque>
#include <map>
#include <mutex>

#include "integrator/ensemble_gpu.hpp"
#include "support/team.hpp"

namespace kyoho {
namespace {

using Clock = EnsembleMember::Clock;
using Members = std::vector<EnsembleMember*>;

/// Long beside a turn, for which the threads wait at the end, and short beside a second.
constexpr std::chrono::milliseconds round_length{250};

void sort_by_wait(Members& members) {
  std::stable_sort(members.begin(), members.end(),
                   [](const auto* a, const auto* b) { return a->last_turn < b->last_turn; });
}

class EnsembleRound {
 public:
  EnsembleRound(const Members& members, const Ensemble::Planner& planner) : planner_(planner) {
    std::map<int, Members> by_gpu;
    for (EnsembleMember* member : members) {
      member->gpu ? by_gpu[*member->gpu].push_back(member) : queue_.push_back(member);
    }
    for (auto& [gpu, sharing] : by_gpu) gpus_.push_back(std::move(sharing));
  }

  void run() {
    const int gpus = static_cast<int>(gpus_.size());
    const int cores = host_threads(std::chrono::nanoseconds(round_length).count());
    const int threads = gpus + std::min(static_cast<int>(queue_.size()), std::max(cores - gpus, 1));
    // Outside a team, the last system can give its forces all the threads.
    if (threads == 1) return work();
    run_team(threads, [this] { work(); });
  }

 private:
  /// Every GPU and the queue get some work even if OpenMP grants only one thread.
  void work() {
    for (std::size_t gpu = 0; (gpu = next_gpu_++) < gpus_.size();) drive(gpus_[gpu]);
    for (EnsembleMember* member = nullptr; (member = exchange(member)) != nullptr;) {
      as_one_turn([&] {
        if (plan(*member)) member->take_turn();
      });
    }
  }

  /// Puts the member that has had its turn at the back, and takes the next one.
  EnsembleMember* exchange(EnsembleMember* last) {
    const std::lock_guard lock(guard_);
    if (last != nullptr && last->has_work) queue_.push_back(last);
    if (queue_.empty() || (queue_has_moved_ && is_over())) return nullptr;
    queue_has_moved_ = true;
    EnsembleMember* next = queue_.front();
    queue_.pop_front();
    return next;
  }

  void drive(Members& members) {
    do {
      as_one_turn([&] {
        Members going;
        for (EnsembleMember* member : members) {
          if (plan(*member)) going.push_back(member);
          // A planner that writes snapshots takes time too.
          if (Clock::now() >= end_ + round_length) break;
        }
        if (!going.empty()) advance_on_one_gpu(going);
      });
      const auto is_done = [](const EnsembleMember* member) { return !member->has_work; };
      members.erase(std::remove_if(members.begin(), members.end(), is_done), members.end());
      sort_by_wait(members);
    } while (!members.empty() && !is_over());
  }

  /// Returns whether the member has somewhere to go.
  bool plan(EnsembleMember& member) const {
    member.attempt([&] {
      const std::optional<double> next = planner_(member.number);
      member.has_work = next && member.outcome != Ensemble::Outcome::stopped;
      if (!member.has_work) return;
      member.until = *next;
      member.outcome = Ensemble::Outcome::not_yet;
    });
    return member.has_work;
  }

  /// The round cannot end before a turn that began in time, so the other threads go on meanwhile.
  template <class Work>
  void as_one_turn(const Work& turn) {
    const int is_in_time = Clock::now() < end_ ? 1 : 0;
    timely_turns_ += is_in_time;
    turn();
    timely_turns_ -= is_in_time;
  }

  [[nodiscard]] bool is_over() const { return Clock::now() >= end_ && timely_turns_ == 0; }

  const Ensemble::Planner& planner_;
  const Clock::time_point end_ = Clock::now() + round_length;
  std::atomic<int> timely_turns_{0};

  std::vector<Members> gpus_;
  std::atomic<std::size_t> next_gpu_{0};

  std::mutex guard_;  ///< of the two below
  std::deque<EnsembleMember*> queue_;
  bool queue_has_moved_ = false;
};

}  // namespace

void run_round(std::vector<EnsembleMember*> members, const Ensemble::Planner& planner) {
  if (members.empty()) return;
  sort_by_wait(members);
  EnsembleRound(members, planner).run();
}

}  // namespace kyoho
