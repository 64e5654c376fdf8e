// What the host passes to the CUDA kernels. Changing it means a new KYOHO_CONTRACT_VERSION.
#pragma once

#include <cstdint>

#include "kyoho/kernel_contract.h"

namespace kyoho::launch {

inline constexpr int warp_size = 32;

/// Sources lie on the device in chunks, field by field, so that a warp reads whole cache lines:
/// field f of address a is number (a / chunk_size * record size + f) * chunk_size + a % chunk_size.
inline constexpr int chunk_size = 16;

/// Threads in a block of the kernels whose shape is not tuned.
inline constexpr int plain_threads = 256;
/// The most threads in a block of the many-targets kernels.
inline constexpr int many_threads = 128;
/// Sources that one warp of `mark` tests.
inline constexpr int sources_per_marker = 128;

/// What `describe` reports. The kernels own the layout of their scratch memory.
struct KernelShape {
  int version;
  int tile_sources;
  int tile_bytes;
  int target_bytes;
  int partial_bytes;
  int targets_per_warp;
  int serve_threads;
  int serve_partial_words;
};

struct DescribeArguments {
  KernelShape* description;
};

struct Sources {
  double* records;
  int derivatives;
  int count;
  double time;
  int predict;
  int softened;
};

/// `store`: a thread for each number of each record.
struct StoreArguments {
  Sources sources;
  const double* records;
  const std::int32_t* addresses;  ///< null: consecutive from `first_address`
  int first_address;
  int count;
};

/// `prepare`: a thread for each target, rounded up to whole blocks, then for each source of a tile.
struct PrepareArguments {
  Sources sources;
  void* tiles;
  int tile_count;  ///< 0 if the tiles are up to date or not needed
  int target_count;
  const double* target_records;
  const double* radius2;    ///< may be null
  const double* lookahead;  ///< may be null
  void* targets;
  unsigned long long* list_cursor;
};

/// `forces` and `rule_forces`: a block for each group of targets and slice of the tiles.
/// `reduce`: a warp for each target.
struct ForceArguments {
  const void* tiles;
  const void* targets;
  void* partials;
  double* results;
  /// A row for each target, with a bit for each source. All zero until a kernel marks neighbours.
  std::uint32_t* masks;
  int mask_words;  ///< in a row
  int tile_count;
  int target_count;
  int slices;
  int by_id;
  int nearest;
  int softened;
  int mass_weighted;
};

/// `mark`: a warp for each `sources_per_marker` sources and run of targets.
struct MarkArguments {
  Sources sources;
  const void* targets;
  std::uint32_t* masks;
  int mask_words;
  int target_count;
  int targets_per_run;
  int by_id;
};

struct ListSpan {
  unsigned long long first;
  unsigned long long count;
};

/// `gather`: a block for each target. A list past the capacity is counted but not written. The
/// masks are left zero.
struct GatherArguments {
  std::uint32_t* masks;
  int mask_words;
  unsigned long long* cursor;
  unsigned long long capacity;
  ListSpan* spans;
  std::int32_t* entries;
};

// `serve` answers calls with few targets and may stay for the next one. Everything that it
// exchanges with the host, or between its blocks, travels in words that carry 32 bits of data below
// a tag. An aligned 64-bit access is atomic, so a reader that sees the tag has the data, and no
// fence is paid for.

using Word = unsigned long long;

/// Two words, moved together, that hold 64 bits of data.
struct alignas(16) Cell {
  Word low;
  Word high;
};

/// A tag is the message's sequence number above its length in cells.
inline constexpr int length_bits = 14;
inline constexpr std::uint32_t sequence_limit = 1U << (32 - length_bits);

/// A result summed in floats has bits to spare, so each of its doubles goes to the host as one word
/// with the sequence number in its lowest bits. The 35 bits that remain hold any address.
inline constexpr Word compact_sequence_mask = sequence_limit - 1;

/// A message has at most as many targets, and as many stores, as a block of `serve` has threads.
inline constexpr int most_serve_threads = 512;
inline constexpr int most_workers = 256;
/// Words in the answer for one target's list: the count, then the addresses if they all fit.
inline constexpr int short_list_words = 256;

/// A message is this header, a cell for the address of each store, the target records, and the
/// source records of the stores.
struct MessageHeader {
  std::int32_t target_count;
  std::int32_t store_count;
  std::int32_t source_count;
  std::uint32_t flags;
  double time;
};
inline constexpr int header_cells = sizeof(MessageHeader) / sizeof(double);
inline constexpr int longest_message = (1 << length_bits) - 1;

/// Where the host leaves a message. Its start is tagged and polled, so that a short one crosses the
/// bus in one trip. Tags would double the bytes of a long one, so the rest is plain: the host
/// releases the first cell last, and the kernel acquires it.
struct Outbox {
  static constexpr int most_tagged_cells = 512;
  alignas(128) Cell tagged[most_tagged_cells];
  Word plain[longest_message];
};

enum MessageFlags : std::uint32_t {
  flag_predict = 1,
  flag_softened = 2,
  flag_by_id = 4,
  flag_lists = 8,  ///< answer with lists; a target's eps2 field holds its squared radius
};

/// Zero before the first launch.
struct ServeState {
  alignas(128) Word finished;   ///< calls finished, summed over the workers
  alignas(128) Word closed;     ///< the last launch that was told to leave
  alignas(128) Word announced;  ///< the tag of the last message with a plain part
};

/// `serve`: a cooperative launch of `workers` blocks and then some that relay messages.
struct ServeArguments {
  double* records;
  int derivatives;
  int workers;
  int tagged_cells;     ///< a multiple of the warp size, and fewer than the relay threads
  int most_idle_polls;  ///< of the host, about a microsecond each, before it leaves
  std::uint32_t launch;
  std::uint32_t first_sequence;
  const Outbox* outbox;  ///< on the host
  Cell* inbox;
  Word* exchange;
  ServeState* state;
  Word* answers;          ///< on the host
  Word* compact_answers;  ///< on the host
  Word* departure;  ///< on the host: `launch` above the first sequence number it did not serve
};

}  // namespace kyoho::launch
