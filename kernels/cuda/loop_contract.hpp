// What the host passes to the device loop, the kernel that takes whole block steps. It is always
// the embedded one, so this is no part of the contract for users' kernel files.
//
// A system's stars are dealt to `workers` thread blocks. Star k of worker w has the slot
// w * slots_per_worker + k.
#pragma once

#include "cuda/launch_contract.hpp"

namespace kyoho::loop {

using launch::Cell;
using launch::Word;

inline constexpr int most_workers = 192;
inline constexpr int most_slots_per_worker = (1 << 22) - 1;
/// A worker's memory holds a whole number of chunks of slots.
inline constexpr int chunk_slots = launch::warp_size;
inline constexpr int slot_bits = 26;
/// That of a massless probe, and above any star's.
inline constexpr int no_slot = (1 << slot_bits) - 1;
inline constexpr int most_fields = 8;

/// A clock counts ticks, of which the largest step has 2^tick_bits. It may wrap.
inline constexpr int tick_bits = 52;

/// The 64-bit words of a star, as they cross the bus. A slot without a star is all zeros.
enum StarWord {
  star_pull,
  star_clock,   ///< at the start of its step
  star_depth,   ///< the level of its step plus one; 0 for a star that the host steps
  star_span2,   ///< a binary's perturbing volume to the power 2/3, which a float can hold
  star_radius,  ///< of a sphere that holds it, if there are collisions
  star_motion,  ///< x, y, z of the position, then of each derivative
};
constexpr int star_words(int order) { return star_motion + 3 * order; }

/// The doubles of a target that the host asks about.
enum ProbeWord { probe_pull, probe_span2, probe_radius, probe_slot, probe_depth, probe_motion };
constexpr int probe_words(int order) { return probe_motion + KYOHO_MOTION_SIZE(order); }

/// The doubles of the answer.
enum AnswerWord {
  answer_nearest_r2,  ///< softened, to about five digits
  answer_flags,
  answer_sums,
};
constexpr int answer_words(int order) { return answer_sums + KYOHO_SUM_COUNT(order); }

enum Flags : unsigned {
  flag_close = 1,          ///< it has a neighbour that the host must see
  flag_hard = 2,           ///< it may be a hard pair with its nearest neighbour
  flag_contact = 4,        ///< it may touch another within two steps like its last
  flag_later_contact = 8,  ///< the same within four
};

/// What a star leaves for the energy guard at the end of each largest step.
struct alignas(16) Audit {
  double kinetic;  ///< times G, as are the next two
  double potential;
  double field;
  /// Its deepest level in the top byte, above the clock at that time less its last byte.
  Word closest;
};

struct Field {
  int kind;
  double numbers[3];
};

/// What makes two stars close. The first ones are for common/encounter.h, and are 0 without
/// regularisation.
struct Encounters {
  double hard_per_pull;
  double close_per_pull;
  double least_close;
  double most_close;
  double typical_pull;
  double heaviest_pull;
  double widest_radius;      ///< of any `star_radius`; 0 without collisions
  double heaviest_pull_2_3;  ///< to the power 2/3
};

struct Rules {
  double tick_length;
  double eps2;
  double eta;
  double total_pull;
  int precision;  ///< the run's, whatever that of the kernel
  int follows_nearest;
  Encounters encounters;
  int field_count;
  Field fields[most_fields];
};

enum class Task : int {
  /// Takes block steps up to `end`. It halts sooner when its time is up, or after a block in which
  /// stars came close. Those get their steps undone, and are handed to the host.
  step,
  /// Sums the forces on the probes at `clock`, and changes nothing.
  look,
  /// The same, and hands over the stars that are close to a probe.
  hold,
  /// The same for massless probes. It shows the binaries near them, and keeps them.
  show,
  /// Copies every star to the host.
  fetch,
};

struct Command {
  Task task;
  int store_count;  ///< of slots in `stored`, which are taken in first; -1: all
  int probe_count;
  int first_round;     ///< of a block that the last launch left unfinished
  int before_block;    ///< stars that stepped at `clock` count as they were before
  int forget_closest;  ///< begins the audit's record of encounters again
  unsigned tag;        ///< above any that the exchange buffers hold
  Word clock;
  Word end;
  long long cycles;  ///< of the multiprocessor's clock, after which its time is up
  double reach2;     ///< a probe is close to all within this squared distance
};

struct Report {
  Word clock;
  Word clock_before;  ///< of the block before the last
  Word next_clock;    ///< of the next block, unless stars were handed over
  long long blocks;
  long long steps;
  int round;  ///< rounds done of an unfinished block
  unsigned tag;
  int handed[most_workers];  ///< how many slots each worker has put in its part of `handed`
};

struct System {
  int workers;
  int slots_per_worker;
  int round_share;    ///< the most targets that one worker brings to a round
  int tile_capacity;  ///< sources in shared memory

  Word* stars;  ///< `KernelSizes::words_per_slot` for each slot
  Word* headers;
  Cell* targets;
  Cell* partials;

  // The rest of the memory is the host's.
  Word* records;  ///< `star_words` for each slot
  const int* stored;
  int* handed;
  const double* probes;
  double* answers;
  Audit* audits;
  Report* report;

  Rules rules;
  Command command;
};

/// `loop`: a block for each worker of each system. With several workers the launch is cooperative.
struct LoopArguments {
  System system;
  const System* systems;  ///< in place of `system`: a list of systems with one worker each
};

/// What `describe_loop` reports.
struct KernelSizes {
  int threads;
  int fixed_shared_bytes;
  int source_bytes;  ///< in shared memory
  int words_per_slot;
  int target_cells;
  int partial_cells;
};

struct SizesArguments {
  KernelSizes* description;
};

}  // namespace kyoho::loop
