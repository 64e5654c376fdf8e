#include "kyoho/integrator.hpp"

#include <cmath>
#include <cstdio>
#include <new>
#include <utility>

#include "integrator/checkpoint_format.hpp"
#include "integrator/cluster_in_field.hpp"
#include "integrator/host_loop.hpp"
#include "integrator/integrator_settings.hpp"
#include "integrator/shared_launch.hpp"
#include "settings.hpp"
#include "support/quiet_floats.hpp"
#include "support/text.hpp"
#include "system_checks.hpp"

namespace kyoho {
namespace {

template <class Work>
auto reporting_memory(const Work& work) {
  const QuietFloats quiet(QuietFloats::When::always);
  try {
    return work();
  } catch (const std::bad_alloc&) {
    throw Error(Status::out_of_memory, "out of host memory");
  }
}

Options options_to_resume(const SavedRun& run, const std::string& name, Options options) {
  // Going on under Newton's law would be a wrong force, and a data file must not load code.
  if (!run.record.kernel.empty() && kernel_file(options).empty()) {
    throw Error(
        Status::bad_setting, name,
        "the run used the kernel file '" + run.record.kernel + "'; name it in KYOHO_KERNEL");
  }
  options.order = run.state.order;
  options.precision = run.state.precision;
  if (!options.devices && !run.record.devices.empty()) options.devices = run.record.devices;
  return options;
}

/// What rounding may do to an energy that is summed in double.
double rounding_of(const Totals& totals) {
  return 0x1p-48 *
         (totals.kinetic + std::abs(totals.potential) + 2 * std::abs(totals.field_energy));
}

/// Takes particles from the caller's time to the state's clock, or back.
Particles in_direction(double direction, Particles particles) {
  if (direction > 0) return particles;
  particles.set_time(0.0 - particles.time());
  for (Vec3& velocity : particles.velocity()) velocity = Vec3{} - velocity;
  return particles;
}

}  // namespace

struct Integrator::State {
  State(const Particles& particles, const IntegratorSettings::Values& settings, Options given)
      : options(std::move(given)),
        gravity(options),
        run(settings.empty_state(particles, gravity.order(), gravity.precision(),
                                 !kernel_file(options).empty())),
        initial_particles(particles) {
    check(particles);
    run.first_time = particles.time();
    loop.fields().set_callback(settings.callback);
    loop.changes().replace(particles);
    loop.changes().start_new_particles();
    // The groups would give them back with other last digits.
    present = particles;
  }

  State(const Checkpoint::Contents& saved, const Options& given)
      : options(options_to_resume(saved.run, saved.name, given)),
        gravity(options),
        run(saved.run.state) {
    record.initial_energy = saved.run.record.initial_energy;
    guard.set_initial(record.initial_energy, 0);
  }

  void check(const Particles& particles) const {
    particles.check();
    if (run.rules.collisions != Collisions::none && particles.radius().empty()) {
      throw Error(Status::bad_argument, "collisions need a radius for each particle");
    }
  }

  Totals measure(const Particles& particles) {
    if (!meter) {
      Options exact = options;
      exact.precision = Precision::double_;
      exact.order = order_for_potentials(options);
      meter.emplace(exact);
    }
    // Massless particles have no energy, and there may be millions.
    Particles massive;
    for (int row = 0; row < particles.size(); ++row) {
      if (particles.mass()[row] == 0) continue;
      massive.add(particles.mass()[row], particles.position()[row], particles.velocity()[row]);
    }
    if (massive.size() == 0) return {};
    std::vector<double> potential = mutual_forces(massive, run.law, *meter).potential;
    Totals totals = totals_of(massive, potential);
    if (!run.rules.has_fields()) return totals;
    massive.set_time(particles.time());
    totals.cluster = cluster_in_field(massive, potential, run.law.constant, loop.fields());
    std::vector<Vec3> acceleration;
    loop.fields().evaluate(massive.position(), particles.time(), acceleration, potential);
    totals.field_energy = 2 * totals_of(massive, potential).potential;
    totals.potential += totals.field_energy;
    return totals;
  }

  /// It takes a sum over all pairs, so it waits until someone asks.
  double initial_energy() {
    if (initial_particles) {
      const Totals totals = measure(*initial_particles);
      if (!has_changed) present_totals = totals;
      record.initial_energy = totals.energy();
      guard.set_initial(totals.energy(), rounding_of(totals));
      initial_particles.reset();
    }
    return record.initial_energy;
  }

  Particles& particles() {
    if (!present)
      present = reporting_memory([&] { return in_direction(run.direction, loop.particles()); });
    pass_on_warning();
    return *present;
  }

  const Totals& totals() {
    initial_energy();
    if (!present_totals) {
      present_totals = measure(particles());
      if (energy_before_edits) {
        run.booked_energy += present_totals->energy() - *energy_before_edits;
        energy_before_edits.reset();
      }
      guard.observe(present_totals->energy(), rounding_of(*present_totals));
      pass_on_warning();
    }
    return *present_totals;
  }

  /// The particles, for the caller to change.
  Particles& edit() {
    if (!energy_before_edits)
      energy_before_edits = reporting_memory([&] { return totals().energy(); });
    present_totals.reset();
    has_changed = is_edited = true;
    return particles();
  }

  /// Hands any edits to the loop.
  void start(double direction) {
    if (is_edited || direction != run.direction) {
      if (is_edited) totals();
      Particles turned = in_direction(direction, particles());
      run.direction = direction;
      run.start_time = run.time = turned.time();
      loop.changes().replace(std::move(turned));
      is_edited = false;
    }
    loop.changes().start_new_particles();
  }

  bool advance_briefly(double until) {
    if (std::isnan(until)) throw Error(Status::bad_argument, "the time to go to is not a number");
    const double span = until - run.shown_time();
    start(span > 0 ? 1 : span < 0 ? -1 : run.direction);
    if (span != 0 || loop.changes().are_pending()) {
      present.reset();
      present_totals.reset();
      has_changed = true;
    }
    was_stopped = false;
    const HostLoop::Halt halt = loop.advance_briefly(run.direction * until);
    was_stopped = halt == HostLoop::Halt::stopped;
    pass_on_warning();
    return halt != HostLoop::Halt::paused;
  }

  void pass_on_warning() {
    const std::optional<std::string> warning = guard.take_warning();
    if (!warning) return;
    if (warning_handler) return warning_handler(*warning);
    if (options.ranks && options.ranks->rank() != 0) return;
    std::fprintf(stderr, "kyoho: warning: %s\n", warning->c_str());
  }

  Options options;
  Gravity gravity;
  IntegratorState run;
  RunRecord record{0, options.devices.value_or(""), kernel_file(options)};
  EnergyGuard guard{run};
  HostLoop loop{run, gravity, guard, options};
  std::function<void(const std::string&)> warning_handler;

  std::optional<Gravity> meter;
  std::optional<Particles> initial_particles;  ///< until their energy is known
  /// The system at `run.time`, once someone has asked.
  std::optional<Particles> present;
  std::optional<Totals> present_totals;
  bool has_changed = false;                   ///< since the initial particles
  bool is_edited = false;                     ///< `present` has edits that the loop has not seen
  std::optional<double> energy_before_edits;  ///< until they are booked
  bool was_stopped = false;
};

Integrator::Integrator(const Particles& particles, const IntegratorSettings& settings,
                       const Options& options)
    : state_(reporting_memory(
          [&] { return std::make_unique<State>(particles, *settings.values_, options); })) {}

Integrator::Integrator(const Checkpoint& checkpoint, const Options& options)
    : state_(reporting_memory(
          [&] { return std::make_unique<State>(*checkpoint.contents_, options); })) {}

Integrator::~Integrator() = default;
Integrator::Integrator(Integrator&& other) noexcept = default;
Integrator& Integrator::operator=(Integrator&& other) noexcept = default;

void Integrator::advance(double until) {
  while (!advance_briefly(until)) {
  }
}

bool Integrator::advance_briefly(double until) {
  return reporting_memory([&] { return state_->advance_briefly(until); });
}

bool Integrator::was_stopped() const { return state_->was_stopped; }

void Integrator::set_event_handler(EventHandler handler) {
  state_->loop.changes().set_event_handler(std::move(handler));
}

void Integrator::set_field_callback(FieldCallback callback) {
  if (state_->run.rules.callback == RunRules::Callback::none) {
    throw Error(Status::bad_sequence, "the run began without a field callback");
  }
  state_->loop.fields().set_callback(std::move(callback));
}

void Integrator::set_particles(const Particles& particles) {
  state_->check(particles);
  Particles edited = particles;
  edited.set_time(time());
  edited.set_snapshot(state_->run.snapshot);
  reporting_memory([&] { state_->edit() = std::move(edited); });
}

void Integrator::add(const Particles& particles) {
  state_->check(particles);
  reporting_memory([&] { state_->edit().add(particles); });
}

void Integrator::remove(const std::vector<int>& rows) {
  Particles left = particles();
  left.remove(rows);
  set_particles(left);
}

void Integrator::kick(int row, const Vec3& change_of_velocity) {
  const Particles& now = state_->particles();
  check_row(now, row);
  const Vec3 velocity = now.velocity()[row] + change_of_velocity;
  if (!is_finite(velocity))
    throw Error(Status::bad_argument, now.label(row) + ": the kick is not finite");
  state_->edit().velocity()[row] = velocity;
}

void Integrator::move(int row, const Vec3& change_of_position) {
  const Particles& now = state_->particles();
  check_row(now, row);
  const Vec3 position = now.position()[row] + change_of_position;
  if (!is_finite(position))
    throw Error(Status::bad_argument, now.label(row) + ": the move is not finite");
  state_->edit().position()[row] = position;
}

void Integrator::set_mass(int row, double mass) {
  const Particles& now = state_->particles();
  check_row(now, row);
  if (!(mass >= 0 && std::isfinite(mass))) {
    throw Error(Status::bad_argument,
                now.label(row) + ": the mass must be finite and not negative, not " + spell(mass));
  }
  state_->edit().mass()[row] = mass;
}

Particles Integrator::particles() {
  Particles now = reporting_memory([&] { return Particles(state_->particles()); });
  const IntegratorState& run = state_->run;
  now.set_gravitational_constant(run.rules.states_constant ? std::optional(run.law.constant)
                                                           : std::nullopt);
  return now;
}

Totals Integrator::totals() {
  return reporting_memory([&] { return state_->totals(); });
}

double Integrator::energy_error() {
  const double energy = totals().energy();
  return relative_error(state_->run, energy - state_->run.booked_energy, state_->initial_energy());
}

Checkpoint Integrator::checkpoint() {
  return reporting_memory([&] {
    state_->initial_energy();
    state_->start(state_->run.direction);
    state_->loop.device().make_whole();
    state_->loop.device().massless().make_whole();
    return Checkpoint({{state_->run, state_->record}, "the checkpoint"});
  });
}

double Integrator::largest_energy_error() const { return state_->guard.largest_error(); }
std::string Integrator::describe_energy_error() const { return state_->guard.describe(); }

void Integrator::set_warning_handler(std::function<void(const std::string&)> handler) {
  state_->warning_handler = std::move(handler);
}

int Integrator::size() const {
  const std::vector<Fate>& fate = state_->run.fate;
  return state_->present ? state_->present->size()
                         : static_cast<int>(std::count(fate.begin(), fate.end(), Fate::present));
}

double Integrator::time() const { return state_->run.shown_time(); }
double Integrator::start_time() const { return state_->run.first_time; }
double Integrator::max_step() const { return state_->run.max_step; }
bool Integrator::has_fields() const { return state_->run.rules.has_fields(); }
Collisions Integrator::collisions() const { return state_->run.rules.collisions; }

std::optional<double> Integrator::escape_radius() const {
  const double radius = state_->run.rules.escape_radius;
  return radius > 0 ? std::optional(radius) : std::nullopt;
}

std::int64_t Integrator::blocks() const { return state_->run.blocks; }
std::int64_t Integrator::steps() const { return state_->run.steps; }
Order Integrator::order() const { return state_->run.order; }
Precision Integrator::precision() const { return state_->run.precision; }
std::string Integrator::devices() const { return state_->gravity.devices(); }
bool Integrator::uses_device_loop() const {
  return !state_->run.share.on_device.empty() || state_->loop.device().massless().is_in_use();
}
double Integrator::force_seconds() const { return state_->loop.force_seconds(); }

void SharedLaunch::expect(Integrator& run) {
  run.state_->loop.device().stars().choice().expect_company();
}

LoopDevice* SharedLaunch::prepare(Integrator& run, double until) {
  Integrator::State& state = *run.state_;
  if (state.is_edited || !(state.run.direction * (until - run.time()) > 0)) return nullptr;
  return reporting_memory([&] { return state.loop.prepare_launch(state.run.direction * until); });
}

void SharedLaunch::note(Integrator& run) { run.state_->loop.device().note_launch(); }

}  // namespace kyoho
