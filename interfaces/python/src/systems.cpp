#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/vector.h>

#include <utility>

#include "kyoho/analysis.hpp"
#include "kyoho/io.hpp"
#include "module.hpp"

namespace kyoho::python {
namespace {

Particles pack(const Array<const double>& mass, const Array<const double>& position,
               const Array<const double>& velocity, const Array<const std::int64_t>& id,
               double time, std::int64_t snapshot, const std::optional<Array<const double>>& radius,
               std::optional<double> constant) {
  Particles particles;
  particles.set_snapshot(snapshot);
  particles.set_time(time);
  particles.set_gravitational_constant(constant);
  particles.id() = rows_of<std::int64_t>(id);
  particles.mass() = rows_of<double>(mass);
  particles.position() = rows_of<Vec3>(position);
  particles.velocity() = rows_of<Vec3>(velocity);
  if (radius) particles.radius() = rows_of<double>(*radius);
  particles.check();
  return particles;
}

nb::tuple unpack(const Particles& particles) {
  return nb::make_tuple(to_numpy(particles.mass()), vectors(particles.position()),
                        vectors(particles.velocity()), to_numpy(particles.id()), particles.time(),
                        particles.snapshot(),
                        particles.radius().empty() ? nb::none() : to_numpy(particles.radius()),
                        particles.gravitational_constant());
}

nb::tuple totals_of(const Particles& particles, const Array<const double>& potential) {
  return as_tuple(kyoho::totals_of(particles, rows_of<double>(potential)));
}

nb::tuple read(const std::filesystem::path& path, const std::string& columns, int skip_lines) {
  std::vector<std::string> notes;
  ReadSettings settings;
  settings.set_columns(columns).set_skip_lines(skip_lines);
  settings.set_note_handler([&](const std::string& note) { notes.push_back(note); });
  Particles particles;
  {
    const nb::gil_scoped_release released;
    particles = read_particles(path.string(), settings);
  }
  return nb::make_tuple(std::move(particles), as_bytes(notes));
}

void write(const std::filesystem::path& path, const Particles& particles,
           const std::optional<std::string>& format) {
  WriteSettings settings;
  if (format) settings.set_format(parse_format(*format));
  write_particles(path.string(), particles, settings);
}

}  // namespace

void bind_systems(nb::module_& module) {
  nb::class_<Particles>(module, "Particles").def("unpack", &unpack);
  module.def("pack", &pack, nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(),
             nb::arg().none(), nb::arg().none());
  module.def("read", &read);
  module.def("write", &write, WithoutGil());
  module.def("are_same_units", &are_same_units);
  module.def("totals_of", &totals_of);
}

}  // namespace kyoho::python
