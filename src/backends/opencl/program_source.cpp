#include "backends/opencl/program_source.hpp"

#include <algorithm>
#include <filesystem>
#include <optional>
#include <sstream>

#include "backends/kernel_reader.hpp"
#include "backends/opencl/stock_files.hpp"
#include "kyoho/error.hpp"

namespace kyoho::opencl {
namespace {

namespace fs = std::filesystem;

/// A line that stops the compiler. No path in the message can be read as code.
std::string error_line(std::string text) {
  const auto is_special = [](unsigned char c) {
    return c < ' ' || c == '"' || c == '\\' || c == '?';
  };
  std::replace_if(text.begin(), text.end(), is_special, '_');
  return "#error \"" + text + "\"\n";
}

/// Collects every file that a line with a # names, and puts a macro in place of its name. Which of
/// them are included, after conditions, comments and macros, is for the compiler to find.
class HeaderCollector {
 public:
  std::map<std::string, IncludedFile> headers;

  /// Returns the macro of the new header.
  std::string add_user_file(const fs::path& path, const std::string& text) {
    std::string macro = add(identity(path), {});
    std::string body;
    std::istringstream lines(text);
    for (std::string line; std::getline(lines, line);) {
      body += with_macro(line, path.parent_path()) + '\n';
    }
    headers[macro + "_BODY"] = {body + '\n', path};
    // Files may include each other, and one that is already open is then passed over.
    const std::string is_open = macro + "_IS_OPEN";
    headers[macro] = {"#ifndef " + is_open + "\n#define " + is_open + "\n#include " + macro +
                          "_BODY\n#undef " + is_open + "\n#endif\n",
                      "<include guard>"};
    return macro;
  }

 private:
  static std::string identity(const fs::path& path) {
    std::error_code ignored;
    return fs::canonical(path, ignored);
  }

  std::string add(const std::string& key, IncludedFile header) {
    const auto entry = macros_.emplace(key, "KYOHO_FILE_" + std::to_string(macros_.size())).first;
    headers.emplace(entry->second, std::move(header));
    return entry->second;
  }

  /// A file in `folder` comes first, so that an edited copy of a stock file counts. A fault is an
  /// error only if the header is included after all.
  std::optional<std::string> find(const std::string& name, const fs::path& folder, bool is_needed) {
    const fs::path path = folder / name;
    std::error_code absent;
    if (!fs::is_regular_file(path, absent)) {
      for (const fs::path& candidate : {"opencl" / fs::path(name), fs::path(name)}) {
        const std::string stock_name = candidate.lexically_normal();
        const auto found = stock_.find(stock_name);
        if (found != stock_.end()) return add(stock_name, {std::string(found->second), stock_name});
      }
      if (!is_needed) return std::nullopt;
    } else if (const auto known = macros_.find(identity(path)); known != macros_.end()) {
      return known->second;
    }
    try {
      return add_user_file(path, read_kernel_bytes(path));
    } catch (const Error& error) {
      return add(error.what(), {error_line(error.what()), path});
    }
  }

  std::string with_macro(const std::string& line, const fs::path& folder) {
    for (std::size_t begin = line.find_first_of("\"<", line.find('#')); begin != std::string::npos;
         begin = line.find_first_of("\"<", begin + 1)) {
      const std::size_t end = line.find(line[begin] == '"' ? '"' : '>', begin + 1);
      if (end == std::string::npos) continue;
      // Some compilers would look for a missing file in the working directory.
      const auto follows = [&](const char* word) { return line.find(word) < begin; };
      const bool is_needed =
          (follows("include") || follows("KYOHO_PAIR_LAW")) && !follows("__has_");
      if (const auto macro = find(line.substr(begin + 1, end - begin - 1), folder, is_needed)) {
        return line.substr(0, begin) + ' ' + *macro + ' ' + line.substr(end + 1);
      }
    }
    return line;
  }

  std::map<std::string_view, std::string_view> stock_ = stock_files();
  std::map<std::string, std::string> macros_;
};

}  // namespace

ProgramSource read_program_source(const std::string& path) {
  if (path.empty()) return {std::string(stock_files().at("opencl/kernels.cl")), {}};
  HeaderCollector collector;
  const std::string macro = collector.add_user_file(path, read_kernel_bytes(path));
  // A driver's cache may look at the main text alone, so that changes with every header.
  std::string all;
  for (const auto& entry : collector.headers) all += entry.second.text;
  const std::string digest = std::to_string(std::hash<std::string>()(all));
  return {"#define KYOHO_DIGEST " + digest + "\n#include " + macro + "\n",
          std::move(collector.headers)};
}

}  // namespace kyoho::opencl
