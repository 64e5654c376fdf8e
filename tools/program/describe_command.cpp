#include "describe_command.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "input.hpp"
#include "kyoho/analysis.hpp"
#include "kyoho/output_file.hpp"
#include "output_claims.hpp"

namespace kyoho::program {
namespace {

void write_binaries(const std::string& path, const Binaries& pairs, const Particles& particles) {
  std::string text =
      "id,id2,row,row2,mass,mass2,semi_major_axis,eccentricity,inclination,ascending_node,"
      "argument_of_pericentre,mean_anomaly,period,binding_energy,hardness\n";
  for (int k = 0; k < pairs.size(); ++k) {
    const int first = pairs.primary()[k];
    const int second = pairs.secondary()[k];
    const std::vector<double> numbers{
        particles.mass()[first],           particles.mass()[second], pairs.semi_major_axis()[k],
        pairs.eccentricity()[k],           pairs.inclination()[k],   pairs.ascending_node()[k],
        pairs.argument_of_pericentre()[k], pairs.mean_anomaly()[k],  pairs.period()[k],
        pairs.binding_energy()[k],         pairs.hardness()[k]};
    text += fmt::format("{},{},{},{},{}\n", particles.id()[first], particles.id()[second],
                        first + 1, second + 1, fmt::join(numbers, ","));
  }
  OutputFile file(path);
  file.write(text);
  file.commit();
}

/// CSV, unless the name says HDF5.
WriteSettings members_format(const std::string& path) {
  const bool is_hdf5 = snapshot_extension(path, {}).rfind(".h", 0) == 0;
  return WriteSettings().set_format(is_hdf5 ? FileFormat::hdf5 : FileFormat::csv);
}

void write_members(const std::string& path, const std::vector<int>& members, Particles particles) {
  std::vector<int> others;
  for (int row = 0; row < particles.size(); ++row) {
    if (!std::binary_search(members.begin(), members.end(), row)) others.push_back(row);
  }
  particles.remove(others);
  write_particles(path, particles, members_format(path));
}

double mass_of(const Particles& particles) {
  return std::accumulate(particles.mass().begin(), particles.mass().end(), 0.0);
}

std::string summary_of(const Description& description, const Particles& particles,
                       const std::vector<double>& fractions) {
  std::string text;
  const auto add = [&](const std::string& name, const std::vector<double>& numbers) {
    text += fmt::format("{} {:.10g}\n", name, fmt::join(numbers, " "));
  };
  const auto add_radii = [&](const char* prefix, const std::vector<double>& radii) {
    for (std::size_t k = 0; k < radii.size(); ++k) {
      add(fmt::format("{}r{:g}", prefix, 100 * fractions[k]), {radii[k]});
    }
  };
  const Vec3 centre = description.core().centre();
  const Vec3 velocity = description.velocity();
  add("N", {static_cast<double>(particles.size())});
  add("time", {particles.time()});
  add("mass", {mass_of(particles)});
  add("density_centre", {centre.begin(), centre.end()});
  add("core_radius", {description.core().radius()});
  add("rms_core_radius", {description.core().rms_radius()});
  add("core_density", {description.core().density()});
  add_radii("", description.lagrangian_radii(fractions));
  add("bound_n", {static_cast<double>(description.members().size())});
  add("bound_mass", {description.bound_mass()});
  add("bound_velocity", {velocity.begin(), velocity.end()});
  add_radii("bound_", description.bound_lagrangian_radii(fractions));
  add("virial_ratio", {description.virial_ratio()});
  add("kT", {description.kt()});
  add("binaries", {static_cast<double>(description.binaries().size())});
  return text;
}

/// The definitions are made for one warm cluster, and give numbers for other systems too.
void warn_of_odd_system(const Description& description, const Particles& particles) {
  const ClusterCore& core = description.core();
  const double core_mass = 4 * M_PI / 3 * std::pow(core.radius(), 3) * core.density();
  if (core_mass > 10 * mass_of(particles)) {
    fmt::print(stderr,
               "kyoho: warning: the stars have no single core, so the centre and the radii may "
               "lie between several clumps\n");
  }
  if (description.virial_ratio() < 0.05 && description.binaries().size() > 0) {
    fmt::print(stderr,
               "kyoho: warning: the stars are almost at rest, so chance pairs count as binaries; "
               "if that is unexpected, check --G\n");
  }
}

}  // namespace

int print_description(const DescribeCommand& command) {
  const int tables_on_stdout =
      (OutputFile::is_standard_output(command.binaries.value_or("")) ? 1 : 0) +
      (OutputFile::is_standard_output(command.members.value_or("")) ? 1 : 0);
  if (tables_on_stdout == 2) {
    throw Error(Status::bad_argument,
                "--binaries and --members cannot both be the standard output");
  }
  OutputClaims claims;
  if (world().is_root()) {
    claims.note_input(command.file, "input");
    if (command.binaries) claims.claim_file(*command.binaries, "list of binaries");
    if (command.members) claims.claim_file(*command.members, "list of members");
    if (command.members) check_format(*command.members, members_format(*command.members));
  }
  const Particles particles = load_particles(command.file, command.reading);
  const ForceLaw law = command.law.for_file(particles, command.file);
  Gravity gravity(command.options(order_for_potentials(), Precision::double_single));
  const Description description(particles,
                                DescriptionSettings(command.description)
                                    .set_softening(law.softening)
                                    .set_gravitational_constant(law.constant),
                                gravity);
  if (!world().is_root()) return 0;
  warn_of_coincidence(description.coincident(), particles);
  warn_of_odd_system(description, particles);
  const std::string summary = summary_of(description, particles, command.fractions);
  if (command.binaries) write_binaries(*command.binaries, description.binaries(), particles);
  if (command.members) write_members(*command.members, description.members(), particles);
  std::fputs(summary.c_str(), tables_on_stdout > 0 ? stderr : stdout);
  return 0;
}

}  // namespace kyoho::program
