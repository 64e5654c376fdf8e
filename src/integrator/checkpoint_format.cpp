#include "integrator/checkpoint_format.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <type_traits>

#include "integrator/checkpoint_fields.hpp"
#include "kyoho/error.hpp"
#include "kyoho/limits.hpp"

namespace kyoho {
namespace {

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "checkpoints are little-endian");

constexpr std::uint32_t newest_version = 2;
/// In the queue of a file, the level of a row that is no Hermite particle.
constexpr int unscheduled = -1;

std::size_t particle_size(Order order) { return 24 + sizeof(Vec3) * static_cast<int>(order); }

class Encoder {
 public:
  template <class... Fields>
  void operator()(const Fields&... fields) {
    (bytes.append(reinterpret_cast<const char*>(&fields), sizeof fields), ...);
  }

  template <class List>
  void count(const List& list) {
    (*this)(static_cast<std::uint32_t>(list.size()));
  }

  std::string bytes{checkpoint_magic};
};

class Decoder {
 public:
  Decoder(std::string_view bytes, const std::string& name) : bytes_(bytes), name_(name) {}

  void require(bool holds, const char* fault) const {
    if (!holds) throw Error(Status::bad_file, name_, std::string("damaged checkpoint: ") + fault);
  }

  template <class... Fields>
  void operator()(Fields&... fields) {
    (read(fields), ...);
  }

  /// Every item takes a share of the file, so a false count cannot claim much more memory than
  /// that.
  template <class List>
  void count(List& list) {
    std::uint32_t size = 0;
    read(size);
    const std::size_t least = std::max<std::size_t>(sizeof(typename List::value_type) / 16, 1);
    require(size * least <= unclaimed_, "it ends early");
    unclaimed_ -= size * least;
    list.resize(size);
  }

  [[nodiscard]] std::size_t left() const { return bytes_.size(); }

 private:
  template <class Field>
  void read(Field& field) {
    require(sizeof field <= bytes_.size(), "it ends early");
    std::memcpy(&field, bytes_.data(), sizeof field);
    if constexpr (std::is_same_v<Field, bool>)
      require(bytes_[0] == 0 || bytes_[0] == 1, "a flag is not 0 or 1");
    bytes_.remove_prefix(sizeof field);
    if constexpr (std::is_floating_point_v<Field>) {
      require(std::isfinite(field), "a number is not finite");
    }
  }

  void read(Vec3& vector) { (*this)(vector[0], vector[1], vector[2]); }

  std::string_view bytes_;
  std::size_t unclaimed_ = bytes_.size();
  const std::string& name_;
};

/// A run that uses nothing of version 2 is written as version 1, which release 0.1 reads too.
bool fits_version_1(const IntegratorState& state) {
  const RunRules& rules = state.rules;
  return !rules.regularise && !rules.has_fields() && rules.collisions == Collisions::none &&
         rules.escape_radius == 0 && state.direction == 1 && state.first_time == state.start_time &&
         state.booked_energy == 0 && state.radius.empty() && state.share.on_device.empty() &&
         !state.share.needs_double && !state.share.is_resting && !rules.states_constant;
}

/// Both schedules as one, from short steps to long, and then the other rows.
std::vector<Schedule::Entry> whole_queue(const IntegratorState& state) {
  std::vector<Schedule::Entry> queue;
  const auto& massive = state.schedule.queue;
  const auto& massless = state.massless.queue;
  std::merge(massive.begin(), massive.end(), massless.begin(), massless.end(),
             std::back_inserter(queue), Schedule::is_shorter);
  std::vector<bool> is_scheduled(state.size());
  for (const Schedule::Entry& entry : queue) {
    if (static_cast<std::size_t>(entry.row) < is_scheduled.size()) is_scheduled[entry.row] = true;
  }
  for (int row = 0; row < state.size() && queue.size() < state.sources.size(); ++row) {
    if (!is_scheduled[row]) queue.push_back({row, unscheduled});
  }
  return queue;
}

bool has_valid_settings(const IntegratorState& state) {
  const int precision = static_cast<int>(state.precision);
  int exponent = 0;
  return (state.order == Order::fourth || state.order == Order::sixth ||
          state.order == Order::eighth) &&
         precision >= 0 && precision <= static_cast<int>(Precision::double_) &&
         state.law.softening >= 0 && state.law.constant > 0 && is_valid_eta(state.eta) &&
         state.max_step >= shortest_max_step && state.max_step <= longest_max_step &&
         std::frexp(state.max_step, &exponent) == 0.5 && state.time >= state.start_time;
}

bool has_valid_rules(const IntegratorState& state) {
  const RunRules& rules = state.rules;
  const auto is_field = [](const FieldSpec& field) {
    return field.kind >= 0 && field.kind <= FieldSpec::last_kind;
  };
  const bool collides =
      rules.collisions == Collisions::stop || rules.collisions == Collisions::merge;
  return std::abs(state.direction) == 1 && rules.escape_radius >= 0 && state.energy_scale >= 0 &&
         std::all_of(rules.fields.begin(), rules.fields.end(), is_field) &&
         rules.callback >= RunRules::Callback::none &&
         rules.callback <= RunRules::Callback::changing &&
         (collides || rules.collisions == Collisions::none) &&
         (state.radius.size() == state.sources.size() || (state.radius.empty() && !collides)) &&
         std::all_of(state.radius.begin(), state.radius.end(), [](double r) { return r >= 0; }) &&
         (state.share.on_device.empty() ||
          (state.share.on_device.size() == state.sources.size() && !state.share.is_resting)) &&
         state.share.hand_overs >= 0 && state.share.hand_overs < std::int64_t{1} << 62 &&
         state.fate.size() == state.sources.size() && (rules.regularise || state.groups.empty()) &&
         (!state.scales.few_bodies || state.groups.size() == 1);
}

/// Deals the queue to the two schedules, and fills in what follows from the rest.
bool take_queue(IntegratorState& state, const std::vector<Schedule::Entry>& queue) {
  const Schedule& clock = state.schedule;
  if (queue.empty() || clock.cycle < 0 || clock.tick >= ticks_per_cycle) return false;
  state.massless.cycle = clock.cycle;
  state.massless.tick = clock.tick;
  std::vector<bool> seen(queue.size());
  int deepest = deepest_level;
  for (const Schedule::Entry& entry : queue) {
    const auto [row, level] = entry;
    if (static_cast<std::size_t>(row) >= queue.size() || seen[row]) return false;
    if (level < unscheduled || level > deepest) return false;
    seen[row] = true;
    deepest = level;
    if (level == unscheduled) continue;
    const auto group = state.groups.find(row);
    const bool is_group = group != state.groups.end();
    Source& source = state.sources[row];
    source.id = row;
    source.mass = is_group ? group->second.pull : state.law.constant * state.mass[row];
    source.time = state.time_at(clock.tick_of(entry));
    (is_group || state.mass[row] > 0 ? state.schedule : state.massless).queue.push_back(entry);
  }
  return true;
}

/// Whether each star that is present is one Hermite particle, or is in one group that is.
bool accounts_for_every_star(const IntegratorState& state) {
  std::vector<int> places(state.size());
  std::vector<bool> is_massive_particle(state.size());
  for (const Schedule::Entry& entry : state.massless.queue) ++places[entry.row];
  for (const Schedule::Entry& entry : state.schedule.queue) {
    is_massive_particle[entry.row] = true;
    if (state.groups.count(entry.row) == 0) ++places[entry.row];
  }
  const auto is_row = [&](int row) { return row >= 0 && row < state.size(); };
  const auto is_particle = [&](int row) { return is_row(row) && is_massive_particle[row]; };
  bool sound = !state.scales.few_bodies || state.schedule.size() == 1;
  for (const Contact& contact : state.contacts) {
    const int first = contact.particles[0];
    sound = sound && state.rules.collisions != Collisions::none && is_row(first) &&
            is_particle(contact.particles[1]) && is_row(contact.stars[0].row) &&
            is_row(contact.stars[1].row) && (is_particle(first) || first == contact.stars[0].row);
  }
  for (const auto& [row, group] : state.groups) {
    const auto& list = group.perturbers;
    const std::size_t count = group.members.size();
    sound = sound && is_particle(row) &&
            (state.mass[row] > 0 || state.fate[row] == Fate::gone_with_mass) && count > 0 &&
            group.begin <= group.end && group.series.size() % count == 0 &&
            (group.series.empty() || group.series.size() > 2 * count) &&
            std::all_of(list.begin(), list.end(), is_particle) &&
            std::all_of(group.near.begin(), group.near.end(), is_particle) &&
            std::adjacent_find(list.begin(), list.end(), std::greater_equal<>()) == list.end();
    for (const Member& member : group.members) {
      for_each_star(member.body, [&](const GroupBody& star) {
        sound = sound && is_row(star.row) && state.mass[star.row] > 0 && ++places[star.row] == 1;
      });
    }
  }
  for (int row = 0; row < state.size() && sound; ++row) {
    const bool is_present = state.fate[row] == Fate::present;
    sound = state.fate[row] <= Fate::gone_with_mass && places[row] == (is_present ? 1 : 0) &&
            (is_present || state.mass[row] == 0);
  }
  return sound;
}

}  // namespace

// 64-bit FNV-1a
std::uint64_t checksum(std::string_view bytes) {
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const char byte : bytes) hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001b3;
  return hash;
}

std::string encode_checkpoint(const IntegratorState& state, const RunRecord& record) {
  Encoder write;
  write.bytes.reserve(512 + state.sources.size() * (particle_size(state.order) + 9));
  const std::uint32_t version = fits_version_1(state) ? 1 : newest_version;
  write(version, static_cast<std::uint32_t>(state.size()));
  visit_header(state, record, write);
  const std::vector<Schedule::Entry> queue = whole_queue(state);
  for (int k = 0; k < state.size(); ++k) visit_particle(state, queue[k], k, write);
  if (version >= 2) {
    const GroupList groups(state.groups.begin(), state.groups.end());
    const PairList passing(state.passing.begin(), state.passing.end());
    visit_version_2(state, groups, passing, write);
  }
  write(checksum(write.bytes));
  return std::move(write.bytes);
}

SavedRun decode_checkpoint(std::string_view bytes, const std::string& name) {
  if (bytes.substr(0, checkpoint_magic.size()) != checkpoint_magic) {
    throw Error(Status::bad_file, name, "not a Kyoho checkpoint, or one damaged at its start");
  }
  Decoder read(bytes.substr(checkpoint_magic.size()), name);
  std::uint32_t version = 0;
  std::uint32_t count = 0;
  read(version, count);
  std::uint64_t stored_sum = 0;
  const std::string_view body = bytes.substr(0, bytes.size() - sizeof stored_sum);
  Decoder(bytes.substr(body.size()), name)(stored_sum);
  read.require(checksum(body) == stored_sum, "its checksum does not match");
  if (version < 1 || version > newest_version) {
    throw Error(Status::bad_file, name,
                "a checkpoint of version " + std::to_string(version) +
                    "; this release reads versions 1 to " + std::to_string(newest_version));
  }

  SavedRun run;
  IntegratorState& state = run.state;
  visit_header(state, run.record, read);
  read.require(has_valid_settings(state), "a setting is out of range");
  const char* misfit = "its size does not fit its number of particles";
  read.require(count <= max_targets && read.left() >= count * particle_size(state.order), misfit);
  std::vector<Schedule::Entry> queue(count);
  state.id.resize(count);
  state.mass.resize(count);
  state.sources.resize(count);
  state.fate.resize(count);
  state.first_time = state.start_time;
  for (int k = 0; k < state.size(); ++k) {
    visit_particle(state, queue[k], k, read);
    read.require(state.mass[k] >= 0, "a mass is negative");
  }
  if (version >= 2) {
    GroupList groups;
    PairList passing;
    visit_version_2(state, groups, passing, read);
    state.groups.insert(groups.begin(), groups.end());
    state.passing.insert(passing.begin(), passing.end());
  }
  read.require(read.left() == sizeof stored_sum, misfit);
  read.require(has_valid_rules(state), "a setting is out of range");
  read.require(take_queue(state, queue) &&
                   (version > 1 || state.schedule.tick_of(queue[0]) == state.schedule.tick),
               "its steps do not form a schedule");
  read.require(accounts_for_every_star(state), "its groups do not hold its particles");
  return run;
}

}  // namespace kyoho
