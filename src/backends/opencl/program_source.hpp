#pragma once

#include <map>
#include <string>

namespace kyoho::opencl {

struct IncludedFile {
  std::string text;
  std::string origin;  ///< what messages call it
};

/// All that the compiler reads. It is given no folder to search: drivers differ on paths with
/// spaces, and their caches overlook a change in a file that they opened themselves.
struct ProgramSource {
  std::string text;
  std::map<std::string, IncludedFile>
      headers;  ///< by the macros that stand for their paths in the texts
};

/// A user's kernel file with every file that it may include, or the stock kernels if `path` is
/// empty.
ProgramSource read_program_source(const std::string& path);

}  // namespace kyoho::opencl
