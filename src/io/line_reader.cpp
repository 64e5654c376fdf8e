#include "io/line_reader.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "kyoho/error.hpp"
#include "support/checkpoint_magic.hpp"
#include "support/text.hpp"

namespace kyoho::io {
namespace {

bool remove_prefix(std::string& text, std::string_view prefix) {
  if (text.compare(0, prefix.size(), prefix) != 0) return false;
  text.erase(0, prefix.size());
  return true;
}

/// Numbers and column names are ASCII, so any other UTF-16 character may become a question mark.
void narrow(std::string& text, int low_byte) {
  const std::size_t units = text.size() / 2;
  for (std::size_t k = 0; k < units; ++k) {
    text[k] = text[2 * k + 1 - low_byte] == 0 ? text[2 * k + low_byte] : '?';
  }
  text.resize(units);
}

}  // namespace

std::string what_to_try(std::string_view beginning) {
  constexpr std::array<std::pair<std::string_view, const char*>, 9> formats = {{
      {"(Particle", "It is in Starlab's format; convert it with AMUSE, or NEMO's dtos"},
      {"\x92\x0a", "It is in NEMO's binary format; print it with snapprint, or stoa"},
      {"\x92\x09", "It is in NEMO's binary format; print it with snapprint, or stoa"},
      {"\x93NUMPY", "It is a NumPy array; write it with numpy.savetxt"},
      {"SIMPLE  =", "It is FITS; write the table as CSV or ECSV with astropy"},
      {"PK\x03\x04", "It is a zip archive, as .xlsx and .npz are; save the table as CSV"},
      {"BZh", "It is packed with bzip2; unpack it with bunzip2"},
      {"\xfd\x37zXZ", "It is packed with xz; unpack it with unxz"},
      {"\x28\xb5\x2f\xfd", "It is packed with zstd; unpack it with unzstd"},
  }};
  for (const auto& [signature, advice] : formats) {
    if (beginning.substr(0, signature.size()) == signature) return advice;
  }
  return "Kyoho reads text tables, also gzipped, and HDF5 in Gadget's or AMUSE's layout. Describe "
         "a table with --columns, as in x,y,z,vx,vy,vz,m, and pass lines above it with "
         "--skip-lines";
}

std::string LineReader::place(std::int64_t line, std::size_t column) const {
  std::string text = bytes_.name();
  if (line > 0) text += ": line " + std::to_string(line);
  if (line > 0 && column > 0) text += ", column " + std::to_string(column);
  return text;
}

void LineReader::fail(std::int64_t line, std::size_t column, const std::string& cause) const {
  throw Error(Status::bad_file, place(line, column), cause);
}

void LineReader::note(std::int64_t line, const std::string& text) {
  notes_.push_back(place(line, 0) + ": " + text);
}

bool LineReader::fill() {
  std::string chunk(bytes_.next());
  if (chunk.empty()) return false;
  if (std::exchange(at_start_, false)) {
    chunk = std::string(without_byte_order_mark(chunk));
    low_byte_ = remove_prefix(chunk, "\xff\xfe") ? 0 : remove_prefix(chunk, "\xfe\xff") ? 1 : -1;
  }
  if (low_byte_ >= 0) narrow(chunk, low_byte_);
  if (chunk.find('\0') != std::string::npos) {
    if (remove_prefix(chunk, checkpoint_magic)) fail(0, 0, "a checkpoint, for `kyoho resume`");
    if (remove_prefix(chunk, ensemble_magic)) fail(0, 0, "an ensemble's checkpoint, not particles");
    fail(0, 0, "not a text file. " + what_to_try(chunk));
  }
  buffer_.erase(0, std::exchange(begin_, 0)).append(chunk);
  return true;
}

bool LineReader::next(std::string_view& line) {
  for (bool more = true;; more = fill()) {
    if (begin_ < buffer_.size() && std::exchange(after_return_, false) && buffer_[begin_] == '\n') {
      ++begin_;
    }
    const std::string_view rest = std::string_view(buffer_).substr(begin_);
    line = rest.substr(0, rest.find('\n'));
    line = line.substr(0, line.find('\r'));
    if (line.size() > longest_line) fail(number_ + 1, 0, "the line is longer than 64 KiB");
    if (line.size() < rest.size() || (!more && !line.empty())) {
      has_ending_ = line.size() < rest.size();
      after_return_ = has_ending_ && rest[line.size()] == '\r';
      begin_ = std::min(begin_ + line.size() + 1, buffer_.size());
      ++number_;
      return true;
    }
    if (!more) return false;
  }
}

}  // namespace kyoho::io
