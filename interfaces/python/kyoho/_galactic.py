"""The potentials of galpy and gala as external fields."""

import math
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from ._arguments import Reals
from ._callbacks import FieldFunction
from ._core import are_same_units
from ._errors import InputError, Status
from ._quantities import Quantity
from ._units import PhysicalUnits, Units

Potential = Any


def _refusal(cause: str) -> InputError:
    return InputError(f"field: {cause}", Status.BAD_SETTING)


def _check_own_units(units: Units, G: float, system: str) -> None:
    """Bare numbers must be in the potential's units, of which G is the only sign."""
    if not math.isnan(units.G) and not are_same_units(units.G, G):
        raise _refusal(
            f"bare numbers are taken in {system}, where G is {G:.6g}, but G is {units.G:.6g};"
            " for other units, give the particles and G as astropy quantities"
        )


def _size(units: PhysicalUnits, kind: str, theirs: Quantity) -> float:
    """One of the potential's units, in the library's."""
    return units.number(f"the potential's unit of {kind}", 1 * theirs, kind)


def _parts(potential: Potential) -> Iterator[Potential]:
    """A sum may be a list or a CompositePotential. A single potential may list itself."""
    is_sum = isinstance(potential, Iterable) and not isinstance(potential, str)
    for part in potential if is_sum else [potential]:
        yield from [part] if part is potential else _parts(part)


class _GalpyPart:
    """Some of galpy's potentials take arrays, and others only one point at a time."""

    def __init__(self, potential: Potential) -> None:
        self._methods = [potential, potential.Rforce, potential.zforce]
        if potential.isNonAxi:
            self._methods.append(potential.phitorque)
        self._takes_arrays: bool | None = None

    def _at(self, R: Reals, z: Reals, phi: Reals, t: Reals) -> Reals:
        values = np.zeros((4, *np.shape(R)))
        for k, method in enumerate(self._methods):
            values[k] = method(R, z, phi=phi, t=t, use_physical=False)
        return values

    def __call__(self, points: Reals) -> Reals:
        """The potential, the forces along R and z, and the torque, from rows of R, z, phi and t."""
        together = None
        if self._takes_arrays is not False and points.shape[1] > 1:
            try:
                together = self._at(*points.copy())
            except (TypeError, ValueError, IndexError):
                self._takes_arrays = False
        if together is not None and self._takes_arrays is None:
            sample = slice(None, None, max(1, points.shape[1] // 5))
            alone = self._in_turn(points[:, sample])
            self._takes_arrays = np.allclose(together[:, sample], alone, 1e-9, 1e-14)
        return together if together is not None and self._takes_arrays else self._in_turn(points)

    def _in_turn(self, points: Reals) -> Reals:
        return np.transpose([self._at(*point) for point in points.T])


def _galpy_scale(name: str, parts: list[Potential]) -> float:
    """The ro or vo of a sum. A part in natural units holds a default, which yields to a set one."""
    from galpy.util.conversion import get_physical

    scales = [get_physical(part, include_set=True) for part in parts]
    values = [scale[name] for scale in [s for s in scales if s[f"{name}Set"]] or scales]
    if not math.isclose(min(values), max(values)):
        raise _refusal(f"galpy's potentials differ in their ro or vo: {name} is {values}")
    return float(values[0])


def galpy_field(potential: Potential, units: Units) -> FieldFunction:
    from galpy.potential import Potential as Conservative

    given = list(_parts(potential))
    if not given:
        raise _refusal("galpy's potential has no parts")
    for part in given:
        if not isinstance(part, Conservative) or getattr(part, "isDissipative", False):
            raise _refusal(
                f"{type(part).__name__} is not one of galpy's potentials in three dimensions;"
                " a force that depends on the velocity cannot serve"
            )
    scaled = given if isinstance(potential, list | tuple) else [potential, *given]
    ro, vo = _galpy_scale("ro", scaled), _galpy_scale("vo", scaled)
    length = speed = 1.0
    if isinstance(units, PhysicalUnits):
        from astropy import units as u

        length = _size(units, "length", ro * u.kpc)
        speed = _size(units, "velocity", vo * u.km / u.s)
    else:
        _check_own_units(units, 1, "galpy's natural units")
    parts = [_GalpyPart(part) for part in given]

    def field(time: Reals, position: Reals) -> tuple[Reals, Reals]:
        x, y, z = position.T / length
        # On the axis, the torque over R is found just beside it.
        R, phi = np.maximum(np.hypot(x, y), 1e-14), np.arctan2(y, x)
        points = np.array([R, z, phi, time * (speed / length)])
        energy, radial, vertical, torque = np.sum([part(points) for part in parts], axis=0)
        cos, sin, around = np.cos(phi), np.sin(phi), torque / R
        force = [radial * cos - around * sin, radial * sin + around * cos, vertical]
        return np.transpose(force) * (speed**2 / length), energy * speed**2

    return field


def gala_field(potential: Potential, units: Units) -> FieldFunction:
    from gala.potential import PotentialBase
    from gala.units import DimensionlessUnitSystem

    if not isinstance(potential, PotentialBase) or potential.ndim != 3:
        raise _refusal(f"{type(potential).__name__} is not a three-dimensional gala potential")
    system = potential.units
    length = duration = 1.0
    if not isinstance(units, PhysicalUnits):
        _check_own_units(units, potential.G, "the units of gala's potential")
    elif isinstance(system, DimensionlessUnitSystem):
        raise _refusal("gala's potential has no units, but G is a quantity")
    else:
        length = _size(units, "length", system["length"])
        duration = _size(units, "time", system["time"])

    # gala 1.11 gives wrong gradients for an array of times, so each call has one time. Its numbers
    # are in the system's length and time, even if it labels them with another preferred unit.
    def values_at(q: Reals, t: float) -> tuple[Reals, Reals]:
        return potential.gradient(q, t).value, potential.energy(q, t).value

    def field(time: Reals, position: Reals) -> tuple[Reals, Reals]:
        q, t = np.ascontiguousarray(position.T) / length, time / duration
        slope, energy = values_at(q, t.min())
        if not np.array_equal(slope, potential.gradient(q, t.max()).value):
            for moment in np.unique(t)[1:]:
                now = t == moment
                slope[:, now], energy[now] = values_at(np.ascontiguousarray(q[:, now]), moment)
        return slope.T * (-length / duration**2), energy * (length / duration) ** 2

    return field
