"""What a snapshot of a cluster is like. docs/analysis.md defines each number."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._arguments import Path, Reals, number, whole
from ._devices import borrowed_gravity
from ._errors import warn
from ._particles import Particles, pack, units_for
from ._tables import Tabular
from ._units import AsGiven, Units

Fractions = float | Iterable[float]


@dataclass(frozen=True, eq=False)
class Core:
    """The density centre and the core of Casertano and Hut (1985)."""

    centre: Reals
    radius: float
    rms_radius: float
    density: float
    local_density: Reals  # at each particle


@dataclass(frozen=True, eq=False)
class Binaries(Tabular):
    """Bound pairs and their Kepler elements, from the most bound to the least."""

    primary: NDArray[np.int32]  # the row of the heavier star
    secondary: NDArray[np.int32]
    semi_major_axis: Reals
    eccentricity: Reals
    inclination: Reals
    ascending_node: Reals
    argument_of_pericentre: Reals
    mean_anomaly: Reals
    period: Reals
    binding_energy: Reals
    hardness: Reals  # the binding energy in kT

    def __len__(self) -> int:
        return len(self.primary)

    def _columns(self) -> dict[str, NDArray[Any]]:
        return dict(vars(self))


_ELEMENTS = (None, None, "length", None, *["angle"] * 4, "time", "energy", None)


def _core_in(units: Units, found: _core.ClusterCore) -> Core:
    centre, radius, rms_radius, density, local_density = found.values()
    return Core(
        units.give(centre, "length"),
        units.give(radius, "length"),
        units.give(rms_radius, "length"),
        units.give(density, "density"),
        units.give(local_density, "density"),
    )


class Description:
    """A cluster's core, bound members and binaries, as `describe` finds them."""

    def __init__(self, found: _core.Description, packed: _core.Particles, units: Units) -> None:
        # Nothing compiled is kept, so that a description can be pickled.
        self._units = units
        self._mass, self._position = packed.unpack()[:2]
        self._centre, self._bound_centre = found.core().values()[0].tolist(), found.bound_centre()
        core = _core_in(units, found.core())
        self.centre = core.centre
        self.core_radius, self.rms_core_radius = core.radius, core.rms_radius
        self.core_density, self.local_density = core.density, core.local_density
        members, mass, velocity, energy, kT, self.virial_ratio = found.membership()
        self.bound = np.zeros(len(energy), bool)
        self.bound[members] = True
        self.bound_mass = units.give(mass, "mass")
        self.velocity = units.give(velocity, "velocity")
        self.specific_energy = units.give(energy, "potential")
        self.kT = units.give(kT, "energy")
        columns = zip(found.binaries(), _ELEMENTS, strict=True)
        self.binaries = Binaries(*(units.give(c, kind) if kind else c for c, kind in columns))

    def lagrangian_radii(self, fractions: Fractions, *, bound: bool = False) -> Reals:
        """The radii about `centre` that hold these fractions of all the mass, or of the bound.

        If the members have less than half of the mass, theirs are about their own density centre.
        """
        mass = self._mass * self.bound if bound else self._mass
        system = pack(Particles(mass, self._position), Units())
        centre = self._bound_centre if bound else self._centre
        find = partial(_core.lagrangian_radii_about, centre, system)
        return self._units.give(_radii(find, fractions), "length")

    def __repr__(self) -> str:
        return (
            f"<{self.bound.sum()} of {len(self.bound)} particles bound, with a mass of"
            f" {self.bound_mass:.6g}; core radius {self.core_radius:.4g};"
            f" {len(self.binaries)} binaries>"
        )


def _radii(find: Callable[[list[float]], list[float]], fractions: Fractions) -> Reals:
    """One radius for one fraction, and else an array."""
    if not np.iterable(fractions):
        return cast(Reals, find([number("the fraction", fractions)])[0])
    return np.array(find([number("a fraction", fraction) for fraction in fractions]))


def describe(
    particles: Particles,
    *,
    softening: float = 0.0,
    G: float | None = None,
    neighbours: int = 7,
    min_hardness: float = 1.0,
    precision: str | None = None,
    devices: str | None = None,
    kernel: Path | None = None,
) -> Description:
    """Finds the core, the bound members, and the pairs that are bound by `min_hardness` kT."""
    units = units_for(particles, G)
    packed = pack(particles, units)
    length = units.number("softening", softening, "length")
    limits = whole("neighbours", neighbours, 31), number("min_hardness", min_hardness)
    with borrowed_gravity(False, precision, devices, kernel) as gravity:
        found = _core.describe(packed, length, units.G, *limits, gravity._core)
    if (pair := found.coincident()) is not None:
        warn(f"particles {pair[0]} and {pair[1]} are at one place; their pair is left out")
    return Description(found, packed, units)


def core(particles: Particles, *, neighbours: int = 7) -> Core:
    """The core alone, which needs no sum over pairs. Densities reach to so many neighbours."""
    units = AsGiven(particles.mass, particles.position, particles.velocity)
    found = _core.ClusterCore(pack(particles, units), whole("neighbours", neighbours, 31))
    return _core_in(units, found)


def lagrangian_radii(particles: Particles, fractions: Fractions) -> Reals:
    """The radii that hold these fractions of the mass, about the centre of the densest part."""
    units = AsGiven(particles.mass, particles.position, particles.velocity)
    packed = pack(particles, units)
    return units.give(_radii(partial(_core.lagrangian_radii, packed), fractions), "length")
