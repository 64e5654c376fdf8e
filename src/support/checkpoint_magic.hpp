// The first bytes of a checkpoint, by which the reader of particle files knows one too.
// docs/files.md gives the formats.
#pragma once

#include <string_view>

namespace kyoho {

inline constexpr std::string_view checkpoint_magic = "KYOHOCKP";
inline constexpr std::string_view ensemble_magic = "KYOHOENS";

}  // namespace kyoho
