#include "io/row_reader.hpp"

#include <algorithm>
#include <cmath>

#include "io/comment_names.hpp"
#include "io/cut_number.hpp"
#include "io/own_tables.hpp"
#include "io/remarks.hpp"
#include "kyoho/limits.hpp"

namespace kyoho::io {
namespace {

using Origin = Layout::Origin;

/// Rows of one kind that deserve one note between them.
struct Tally {
  std::int64_t count = 0;
  std::int64_t first_line = 0;

  void add(std::int64_t line) {
    if (count++ == 0) first_line = line;
  }

  void report(LineReader& lines, const std::string& what) const {
    if (count == 0) return;
    const std::string others = "; so for " + std::to_string(count - 1) + " more below it";
    lines.note(first_line, count == 1 ? what : what + others);
  }
};

class RowReader {
 public:
  RowReader(LineReader& lines, const Layout& layout)
      : lines_(lines),
        layout_(layout),
        time_(layout.header.time),
        radius_column_(layout.radius_column) {
    particles_.set_snapshot(layout.header.snapshot);
  }

  void read(std::int64_t line, std::string_view text) {
    line_ = line;
    if (is_comment(text) && !take_as_row(text)) return;
    split_row(text);
    if (fields_.empty()) return;
    check_room();
    check_width(text);
    if (!lines_.line_has_ending() && line == lines_.number()) check_last_number(text);
    if (ids_.empty()) first_decimals_ = decimals_of(fields_.back());
    if (is_letter(text.front()) || text.front() == '"') check_label();
    if (layout_.has_index) whole(0, "the nameless first column");
    const bool has_id = layout_.columns[the_id] != absent;
    ids_.push_back(has_id ? whole(layout_.columns[the_id], "id") : ids_.size() + 1);
    masses_.push_back(number(the_mass));
    if (masses_.back() < 0) fail_at(layout_.columns[the_mass], "mass", "which is negative");
    positions_.push_back({number(2), number(3), number(4)});
    velocities_.push_back({number(5), number(6), number(7)});
    if (radius_column_ != absent) read_radius();
    if (layout_.time_column != absent) read_time_and_snapshot();
    if (const int column = layout_.constant_column; column != absent) {
      take_constant(fields_[column], column + 1);
    }
  }

  void read_constant(std::int64_t line, std::string_view comment) {
    const std::optional<std::string_view> value = constant_in_comment(comment);
    if (!value) return;
    line_ = line;
    if (layout_.header.kind == FileHeader::Kind::three_lines && parse_number(*value)) {
      return take_constant(*value, 0);
    }
    lines_.note(line,
                "this G is passed over, since it is not a plain number under Kyoho's three-line "
                "header; give G yourself");
  }

  /// A comment among the rows shows where two files were joined.
  void check_comment(std::int64_t line, std::string_view text, std::string_view first_row) {
    if (text == last_comment_ || holds_particle(text)) return;
    last_comment_ = text;
    for (const StatedTime& time : times_in(comment_text(text))) {
      if (!time.certain || time.value == time_.value_or(0)) continue;
      if (time_ && !layout_.header.promised) {
        lines_.fail(line, 0,
                    "the time changes from " + spell(*time_) + " to " + spell(time.value) +
                        "; give Kyoho one snapshot at a time");
      }
      late_times_.add(line);
      late_time_ = time.value;
      rows_above_late_time_ = ids_.size();
    }
    if (layout_.origin == Origin::user || text.find_first_of("mM") == none) return;
    const Heading heading = read_heading(text);
    if (describes(heading, first_row) &&
        !std::equal(heading.columns.begin() + 1, heading.columns.end(),
                    layout_.columns.begin() + 1)) {
      lines_.fail(line, 0,
                  "these names differ from the order in which the rows above were read; give one "
                  "order with --columns");
    }
  }

  Particles finish() {
    const FileHeader& header = layout_.header;
    const std::int64_t count = particles_.size();
    if (count < header.promised) {
      lines_.fail(lines_.number() + 1, 1,
                  "the file ends after " + std::to_string(count) + " of the " +
                      std::to_string(*header.promised) + " particles that the header promises");
    }
    if (header.mentioned.value_or(count) != count) {
      lines_.note(header.mentioned_at, "if " + std::to_string(*header.mentioned) +
                                           " is the number of particles, it is wrong: there are " +
                                           std::to_string(count));
    }
    if (radius_column_ != absent && (points_ || radius_points_) && (commas_ || radius_commas_)) {
      give_up_radii(0, "radius and the other numbers have both points and commas");
    }
    commented_out_.report(lines_, "this comment looks like a particle, and is passed over");
    marked_labels_.report(lines_, "this row begins like a comment, and is read as a particle");
    short_rows_.report(lines_, "this row is short, and its last columns are taken as empty");
    if (!time_ && late_times_.count == 1 && rows_above_late_time_ == ids_.size()) {
      time_ = late_time_;
    } else {
      late_times_.report(lines_, "this time is not used");
    }
    particles_.set_time(time_.value_or(0));
    return std::move(particles_);
  }

 private:
  bool holds_particle(std::string_view comment) {
    split(comment_text(comment), layout_.separator, layout_.width, spare_);
    return spare_.size() + 2 * layout_.packed.size() + 1 >= layout_.narrowest &&
           spare_.size() <= layout_.width + 2 &&
           (is_particle(spare_) || (!layout_.packed.empty() && comment.find('[') != none)) &&
           !numbers_the_columns(spare_);
  }

  /// In a column of labels, `#1` is a name, but `#Pluto` is a body that someone has taken out.
  bool take_as_row(std::string_view comment) {
    if (!holds_particle(comment)) return false;
    comment = trimmed(comment);
    const bool is_row = layout_.has_labels && spare_.size() >= layout_.narrowest &&
                        (whole_number(spare_.front()) || comment[0] == '%') &&
                        !is_blank(comment[1]);
    (is_row ? marked_labels_ : commented_out_).add(line_);
    return is_row;
  }

  void split_row(std::string_view text) {
    if (layout_.has_labels && is_comment(text)) text = comment_text(text);
    if (!layout_.bars.empty() && split_at_bars(text, layout_.bars, fields_)) return;
    split(text, layout_.separator, layout_.width - 2 * layout_.packed.size(), fields_);
    if (layout_.separator == '\t' && fields_.size() != layout_.width && layout_.packed.empty()) {
      split(text, blanks, layout_.width, spare_);
      if (spare_.size() == layout_.width) fields_.swap(spare_);
    }
    for (const std::size_t column : layout_.packed) {
      if (column >= fields_.size()) break;
      spare_ = words_of(fields_[column], "[](), \t");
      if (spare_.size() != 3) fail_at(column, "the vector", "not three numbers");
      fields_[column] = spare_[0];
      fields_.insert(fields_.begin() + column + 1, {spare_[1], spare_[2]});
    }
  }

  void check_room() const {
    const auto count = static_cast<std::int64_t>(ids_.size());
    if (count == layout_.header.promised) {
      lines_.fail(line_, 1,
                  "more rows than the " + std::to_string(count) +
                      " that the header promises; give Kyoho one snapshot at a time");
    }
    if (count == max_targets) {
      lines_.fail(line_, 1, "more particles than the limit of " + std::to_string(count));
    }
  }

  void check_width(std::string_view text) {
    const std::size_t width = fields_.size();
    if (width == layout_.width) return;
    if (width < layout_.narrowest || width > layout_.width) {
      lines_.fail(line_, std::min(width, layout_.width) + 1,
                  std::string(width < layout_.width ? "a short row: " : "a long row: ") +
                      std::to_string(width) + " columns in place of " +
                      std::to_string(layout_.width));
    }
    // A field lost from the middle of the row would look the same.
    const std::size_t separators = std::count(text.begin(), text.end(), layout_.separator);
    if (separators + 1 < layout_.width) short_rows_.add(line_);
  }

  void check_label() const {
    const std::string_view label = fields_.front();
    if (label.size() <= 7 && is_one_of(normalised(label), "total totals sum mean average")) {
      lines_.fail(line_, 1,
                  "the row " + quoted_token(label) + " is no particle; remove it, or rename it");
    }
  }

  void check_last_number(std::string_view text) {
    const int last = static_cast<int>(fields_.size()) - 1;
    const std::string_view number = fields_.back();
    if (number.data() + number.size() != text.data() + text.size()) return;
    // In later rows, the snapshot number and G are compared with the first row's.
    bool is_cut =
        (last == layout_.snapshot_column || last == layout_.constant_column) && ids_.empty();
    const auto decimals = decimals_of(fields_[last - 1]);
    if (decimals && (ids_.empty() || first_decimals_ == decimals) &&
        (last == radius_column_ ||
         std::count(layout_.columns.begin(), layout_.columns.end(), last) > 0)) {
      const bool is_own = layout_.header.kind == FileHeader::Kind::three_lines && decimals == 16;
      is_cut = is_cut_from(number, *decimals) || (is_own && exponent_could_go_on(number));
    }
    if (is_cut && last == radius_column_ && !layout_.needs_radius) {
      give_up_radii(line_, "the last radius seems cut");
    } else if (is_cut) {
      lines_.fail(line_, last + 1,
                  "the file seems cut inside its last number, " + quoted_token(number) +
                      "; if that is whole, end the line");
    }
  }

  std::int64_t whole(int column, const char* what) const {
    const auto value = parse_integer(fields_[column]);
    if (!value) {
      fail_at(column, what,
              layout_.origin == Origin::guess
                  ? "not a whole number"
                  : "not a whole number; --columns can pass over the column");
    }
    return *value;
  }

  double number(int quantity) {
    return number(layout_.columns[quantity], quantity_names[quantity]);
  }

  double number(int column, const char* what) {
    const std::string_view token = fields_[column];
    // Most numbers are in C's spelling, which has no comma.
    std::optional<double> value = number_in<double>(token);
    if (!value) {
      value = parse_number(token);
      commas_ = commas_ || token.find(',') != none;
    }
    if (!value || !std::isfinite(*value)) fail_at(column, what, "not a finite number");
    points_ = points_ || token.find('.') != none;
    if (points_ && commas_) {
      fail_at(column, what,
              "but the file has both points and commas in its numbers; use one decimal mark, and "
              "none for thousands");
    }
    return *value;
  }

  void read_radius() {
    const bool is_there = radius_column_ < static_cast<int>(fields_.size());
    const std::string_view token = is_there ? fields_[radius_column_] : "";
    const double radius = parse_number(token).value_or(NAN);
    if (!std::isfinite(radius) || radius < 0) {
      return give_up_radii(line_,
                           "radius is " + quoted_token(token) +
                               (radius < 0 ? ", which is negative" : ", not a finite number"));
    }
    radius_points_ = radius_points_ || token.find('.') != none;
    radius_commas_ = radius_commas_ || token.find(',') != none;
    particles_.radius().push_back(radius);
  }

  void give_up_radii(std::int64_t line, const std::string& cause) {
    if (layout_.needs_radius) lines_.fail(line, line > 0 ? radius_column_ + 1 : 0, cause);
    lines_.note(line, cause + "; the whole column is passed over");
    particles_.radius() = {};
    radius_column_ = absent;
  }

  void read_time_and_snapshot() {
    const double time = number(layout_.time_column, "the time");
    const std::int64_t snapshot = whole(layout_.snapshot_column, "the snapshot number");
    if (snapshot < 0) fail_at(layout_.snapshot_column, "the snapshot number", "which is negative");
    if (ids_.size() == 1) {
      particles_.set_snapshot(snapshot);
      time_ = time_.value_or(time);
    }
    const char* differs = "unlike that above; give Kyoho one whole snapshot at a time";
    if (time != time_) fail_at(layout_.time_column, "the time", differs);
    if (snapshot != particles_.snapshot()) {
      fail_at(layout_.snapshot_column, "the snapshot number", differs);
    }
  }

  void take_constant(std::string_view token, std::size_t column) {
    const double constant = parse_number(token).value_or(0);
    const bool is_valid = std::isfinite(constant) && constant > 0;
    const std::optional<double> above = particles_.gravitational_constant();
    if (!is_valid || !are_same_units(above.value_or(constant), constant)) {
      lines_.fail(line_, column,
                  "the gravitational constant is " + quoted_token(token) +
                      (is_valid ? ", unlike that above" : ", not a finite number above 0"));
    }
    if (above) return;
    if (constant == 0.004) {
      lines_.note(line_, "G is 0.004; if that was rounded from 0.0043009, give G yourself");
    }
    particles_.set_gravitational_constant(constant);
  }

  [[noreturn]] void fail_at(std::size_t column, const std::string& what, const char* fault) const {
    const char* advice = "; if the columns are in another order, give --columns";
    lines_.fail(line_, column + 1,
                what + " is " + quoted_token(fields_[column]) + ", " + fault +
                    (layout_.origin == Origin::guess ? advice : ""));
  }

  LineReader& lines_;
  const Layout& layout_;
  Particles particles_;
  std::vector<std::int64_t>& ids_ = particles_.id();
  std::vector<double>& masses_ = particles_.mass();
  std::vector<Vec3>& positions_ = particles_.position();
  std::vector<Vec3>& velocities_ = particles_.velocity();
  std::optional<double> time_;
  int radius_column_;  ///< absent once it has been given up

  std::int64_t line_ = 0;
  Fields fields_;
  Fields spare_;
  bool points_ = false;
  bool commas_ = false;
  bool radius_points_ = false;
  bool radius_commas_ = false;
  std::optional<std::size_t> first_decimals_;  ///< of the first row's last number
  Tally commented_out_;
  Tally marked_labels_;
  Tally short_rows_;
  Tally late_times_;  ///< in comments below the first row
  double late_time_ = 0;
  std::size_t rows_above_late_time_ = 0;
  std::string last_comment_;
};

}  // namespace

Particles read_rows(LineReader& lines, const Preamble& preamble, const Layout& layout) {
  RowReader rows(lines, layout);
  // Only now that the columns are known can a comment above the first row turn out to be a row.
  for (const Line& line : preamble.comments) {
    const bool is_above_names = preamble.names && line.number < preamble.names->number;
    rows.read_constant(line.number, line.text);
    if (is_comment(line.text) && !is_above_names) rows.read(line.number, line.text);
  }
  rows.read(preamble.first_row.number, preamble.first_row.text);
  for (std::string_view text; lines.next(text);) {
    if (is_comment(text)) {
      rows.read_constant(lines.number(), text);
      rows.check_comment(lines.number(), text, preamble.first_row.text);
    }
    rows.read(lines.number(), text);
  }
  return rows.finish();
}

}  // namespace kyoho::io
