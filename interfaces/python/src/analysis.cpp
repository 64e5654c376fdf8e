#include "kyoho/analysis.hpp"

#include <nanobind/stl/array.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/vector.h>

#include "kyoho/description.hpp"
#include "module.hpp"

namespace kyoho::python {
namespace {

Description describe(const Particles& particles, double softening, double constant, int neighbours,
                     double min_hardness, Gravity& gravity) {
  DescriptionSettings settings;
  settings.set_softening(softening).set_gravitational_constant(constant);
  settings.set_neighbours(neighbours).set_min_hardness(min_hardness);
  return {particles, settings, gravity};
}

nb::tuple core_values(const ClusterCore& core) {
  return nb::make_tuple(to_numpy(core.centre().data(), {3}), core.radius(), core.rms_radius(),
                        core.density(), to_numpy(core.local_density()));
}

nb::tuple binary_columns(const Description& description) {
  const Binaries& pairs = description.binaries();
  return nb::make_tuple(to_numpy(pairs.primary()), to_numpy(pairs.secondary()),
                        to_numpy(pairs.semi_major_axis()), to_numpy(pairs.eccentricity()),
                        to_numpy(pairs.inclination()), to_numpy(pairs.ascending_node()),
                        to_numpy(pairs.argument_of_pericentre()), to_numpy(pairs.mean_anomaly()),
                        to_numpy(pairs.period()), to_numpy(pairs.binding_energy()),
                        to_numpy(pairs.hardness()));
}

nb::tuple membership(const Description& description) {
  return nb::make_tuple(to_numpy(description.members()), description.bound_mass(),
                        to_numpy(description.velocity().data(), {3}),
                        to_numpy(description.specific_energy()), description.kt(),
                        description.virial_ratio());
}

}  // namespace

void bind_analysis(nb::module_& module) {
  nb::class_<ClusterCore>(module, "ClusterCore")
      .def(nb::init<const Particles&, int>(), WithoutGil())
      .def("values", &core_values);
  nb::class_<Description>(module, "Description")
      .def("core", &Description::core)
      .def("bound_centre", &Description::bound_centre, WithoutGil())
      .def("binaries", &binary_columns)
      .def("membership", &membership)
      .def("coincident", &Description::coincident);
  module.def("describe", &describe, WithoutGil());
  module.def("lagrangian_radii", &lagrangian_radii, WithoutGil());
  module.def("lagrangian_radii_about", &lagrangian_radii_about, WithoutGil());
}

}  // namespace kyoho::python
