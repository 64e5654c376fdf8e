#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "integrator/integrator_state.hpp"
#include "kyoho/integrator.hpp"
#include "support/checkpoint_magic.hpp"

namespace kyoho {

/// What a checkpoint holds beside the integrator's state.
struct RunRecord {
  double initial_energy = 0;
  std::string devices;  ///< as the user named them; empty if they did not
  std::string kernel;   ///< the user's kernel file; empty if there was none
};

struct SavedRun {
  IntegratorState state;
  RunRecord record;
};

struct Checkpoint::Contents {
  SavedRun run;
  std::string name;  ///< for messages
};

/// The file's bytes, or only the first of them if it does not begin with `magic`.
std::string read_checkpoint_file(const std::string& path, std::string_view magic);

std::string encode_checkpoint(const IntegratorState& state, const RunRecord& record);

/// Throws `Error`, naming the file as `name`, unless the bytes are a whole and sound checkpoint.
SavedRun decode_checkpoint(std::string_view bytes, const std::string& name);

/// The checksum that ends a checkpoint, of all the bytes before it.
std::uint64_t checksum(std::string_view bytes);

}  // namespace kyoho
