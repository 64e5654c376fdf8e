#include "settings.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>

#include "kyoho/error.hpp"
#include "support/text.hpp"

namespace kyoho {
namespace {

constexpr std::array precision_names = {"single", "double-single", "double"};

/// A whole-number setting.
struct Range {
  const char* variable;
  const char* option;
  int least;
  int most;
  int step;

  [[nodiscard]] int checked(const char* name, std::optional<int> value,
                            const std::string& text) const {
    if (value && *value >= least && *value <= most && *value % step == 0) return *value;
    const std::string kind = step == 1 ? "a whole number" : "a multiple of " + std::to_string(step);
    throw Error(Status::bad_setting, name + (" is '" + text + "'; the choices are ") + kind +
                                         " from " + std::to_string(least) + " to " +
                                         std::to_string(most));
  }
};

constexpr Range threads_range{"KYOHO_THREADS", "threads", 32, 1024, 32};
constexpr Range blocks_range{"KYOHO_BLOCKS_PER_MULTI", "blocks_per_multi", 1, 64, 1};
constexpr Range verbose_range{"KYOHO_VERBOSE", "verbose", 0, 2, 1};

/// An empty variable counts as unset.
std::optional<std::string> environment(const char* variable) {
  const char* value = std::getenv(variable);
  if (value == nullptr || trimmed(value).empty()) return std::nullopt;
  return std::string(trimmed(value));
}

Precision precision_named(const char* setting, std::string_view text) {
  for (std::size_t k = 0; k < precision_names.size(); ++k) {
    if (normalised(text) == precision_names[k]) return static_cast<Precision>(k);
  }
  throw Error(Status::bad_setting, setting + (" is '" + std::string(text)) +
                                       "'; the choices are single, double-single and double");
}

bool switch_named(const char* setting, const std::string& text) {
  const std::string word = normalised(text);
  if (word == "on" || word == "1") return true;
  if (word == "off" || word == "0") return false;
  throw Error(Status::bad_setting,
              setting + (" is '" + text) + "'; the choices are on (or 1) and off (or 0)");
}

/// Reads the variable of each setting that is unset, or of all of them.
Options with_environment(Options options, bool replace) {
  const auto read = [replace](auto& setting, const char* variable, auto parse) {
    if (setting && !replace) return;
    if (const auto text = environment(variable)) setting = parse(variable, *text);
  };
  const auto read_number = [&](std::optional<int>& setting, const Range& range) {
    read(setting, range.variable, [&](const char* variable, const std::string& text) {
      return range.checked(variable, whole_number(text), text);
    });
  };
  const auto as_text = [](const char* /*variable*/, const std::string& text) { return text; };
  read(options.precision, "KYOHO_PRECISION", precision_named);
  read(options.devices, "KYOHO_DEVICES", as_text);
  read(options.kernel, "KYOHO_KERNEL", as_text);
  read(options.resident, "KYOHO_RESIDENT", switch_named);
  read_number(options.threads, threads_range);
  read_number(options.blocks_per_multi, blocks_range);
  read_number(options.verbose, verbose_range);
  return options;
}

std::optional<int> checked(std::optional<int> value, const Range& range) {
  if (!value) return std::nullopt;
  return range.checked(range.option, value, std::to_string(*value));
}

Precision precision_of(const Options& options) {
  const int order = static_cast<int>(options.order);
  if (order < 2 || order > 8 || order % 2 != 0) {
    throw Error(Status::bad_setting, "order is " + std::to_string(order) +
                                         "; the choices are 2 (acceleration only), 4, 6 and 8");
  }
  if (!options.precision) return static_cast<Precision>(std::min(order / 2 - 1, 2));
  const Precision asked = *options.precision;
  if (asked < Precision::single || asked > Precision::double_) {
    return precision_named("precision", std::to_string(static_cast<int>(asked)));
  }
  return std::max(asked, static_cast<Precision>(std::max(order / 2 - 2, 0)));
}

}  // namespace

Settings::Settings(const Options& options) : ranks(options.ranks) {
  const Options given = with_environment(options, false);
  device.order = given.order;
  device.precision = precision_of(given);
  device.kernel = given.kernel.value_or("");
  device.threads = checked(given.threads, threads_range);
  device.blocks_per_multi = checked(given.blocks_per_multi, blocks_range);
  device.resident = given.resident.value_or(true);
  devices = normalised(given.devices.value_or("auto"));
  verbose = checked(given.verbose, verbose_range).value_or(1);
}

std::string kernel_file(const Options& options) {
  return options.kernel ? *options.kernel : overridden_by_environment({}).kernel.value_or("");
}

std::optional<bool> device_loop_setting() {
  const char* variable = "KYOHO_DEVICE_LOOP";
  const std::optional<std::string> text = environment(variable);
  return text ? std::optional(switch_named(variable, *text)) : std::nullopt;
}

Options overridden_by_environment(Options defaults) {
  return with_environment(std::move(defaults), true);
}

Precision parse_precision(std::string_view text) { return precision_named("precision", text); }

const char* to_string(Precision precision) {
  return precision_names.at(static_cast<std::size_t>(precision));
}

}  // namespace kyoho
