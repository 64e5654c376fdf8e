"""A system at one time."""

import copy
from collections.abc import Callable, Iterable
from typing import Any, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._arguments import Reals, integers, scalars, vectors
from ._dlpack import to_host
from ._errors import InputError
from ._quantities import Quantity, unit_of, value_in
from ._tables import Table, Tabular, contents_of
from ._units import AsGiven, PhysicalUnits, Units, units_of

_COMPONENTS = {"position": ("x", "y", "z"), "velocity": ("vx", "vy", "vz")}


def _kept(read: Callable[..., Reals], name: str, value: ArrayLike, count: int | None) -> Reals:
    """A copy that keeps any unit."""
    if (unit := unit_of(value)) is None:
        return read(name, value, count).copy()
    from ._lenient import LenientQuantity

    return LenientQuantity(read(name, value_in(name, value, unit), count), unit)


def _joined(name: str, parts: list[Reals]) -> Reals:
    """One array, in the unit of the first."""
    unit = unit_of(parts)
    whole: Reals = np.concatenate([value_in(name, part, unit) for part in parts])
    return whole if unit is None else whole * unit


def ids_beside(taken: NDArray[np.int64], ids: NDArray[np.int64]) -> NDArray[np.int64]:
    """If any of the ids is taken, all are moved past the highest."""
    ids = integers("id", ids, len(ids), np.int64)
    return ids + (taken.max() + 1 - ids.min()) if np.isin(ids, taken).any() else ids


class Particles(Tabular):
    """Arrays with one row for each particle. Ids are labels, from 1 unless given.

    Only collisions need a radius, which is otherwise None. Astropy quantities keep their units.
    `G`, if there is one, serves wherever the particles go without another. An index gives a copy of
    those rows, and `+` joins two systems.
    """

    # For objects that were pickled by release 0.1.
    radius: Reals | None = None
    G: float | None = None

    def __init__(
        self,
        mass: ArrayLike,
        position: ArrayLike,
        velocity: ArrayLike | None = None,
        id: ArrayLike | None = None,
        time: float = 0.0,
        snapshot: int = 0,
        radius: ArrayLike | None = None,
        G: float | None = None,
    ) -> None:
        self.position = _kept(vectors, "position", position, None)
        count = len(self.position)
        self.mass = _kept(scalars, "mass", mass, count)
        at_rest = np.zeros((count, 3))
        if velocity is None and unit_of(position) is not None:
            from astropy import units as u

            at_rest = at_rest * (u.km / u.s)
        self.velocity = _kept(vectors, "velocity", at_rest if velocity is None else velocity, count)
        self.id = integers("id", np.arange(1, count + 1) if id is None else id, count, np.int64)
        self.radius = None if radius is None else _kept(scalars, "radius", radius, count)
        self.time = time
        self.snapshot = snapshot
        self.G = G

    def __len__(self) -> int:
        return len(self.position)

    def __repr__(self) -> str:
        return f"<{len(self)} particles at time {self.time}>"

    def __getitem__(self, rows: slice | ArrayLike) -> "Particles":
        """A copy of the rows that a number, a slice, an array of numbers or a mask chooses."""
        if isinstance(rows, str):
            raise TypeError(f"the index {rows!r} chooses no rows; the columns are attributes")
        chosen = np.arange(len(self))[to_host("the index", rows)].ravel()
        part = copy.copy(self)
        for name, array in self._arrays().items():
            setattr(part, name, array[chosen])
        return part

    def __array__(self, dtype: object = None, copy: object = None) -> NDArray[np.object_]:
        """To NumPy a system is one object, not a sequence of ever more systems."""
        holder = np.empty((), object)
        holder[()] = self
        return holder

    def __add__(self, other: "Particles") -> "Particles":
        return Particles.join([self, other]) if isinstance(other, Particles) else NotImplemented

    @staticmethod
    def join(systems: Iterable["Particles"]) -> "Particles":
        """The systems' rows in turn, with the time and the units of the first.

        If a system has an id that an earlier one has, all its ids are moved past the highest so
        far. Where only some systems have radii, the others' are 0.
        """
        parts = list(systems)
        if not parts:
            raise InputError("there are no systems to join")
        whole = copy.copy(parts[0])
        if constants := [part.G for part in parts if part.G is not None]:
            whole.G = constants[0]
            each = value_in("G", constants, unit_of(constants))
            if not all(_core.are_same_units(G, each[0]) for G in each):
                raise InputError("the systems differ in their G, and so in their units")
        arrays = [part._arrays() for part in parts]
        for name in ("mass", "position", "velocity"):
            setattr(whole, name, _joined(name, [each[name] for each in arrays]))
        if radii := [each["radius"] for each in arrays if "radius" in each]:
            filled = [
                each.get("radius", np.zeros_like(radii[0], shape=len(each["id"])))
                for each in arrays
            ]
            whole.radius = _joined("radius", filled)
        whole.id = np.empty(0, np.int64)
        for each in arrays:
            whole.id = np.concatenate([whole.id, ids_beside(whole.id, each["id"])])
        return whole

    @staticmethod
    def from_table(table: Table) -> "Particles":
        """From a table with the columns that `to_astropy` or `to_pandas` gives, and any units."""
        columns, header = contents_of(table)
        wanted = {"mass", *_COMPONENTS["position"]}
        if has_velocity := not columns.keys().isdisjoint(_COMPONENTS["velocity"]):
            wanted.update(_COMPONENTS["velocity"])
        if missing := sorted(wanted - columns.keys()):
            raise InputError(f"the table has no column {', '.join(missing)}")
        # Kyoho's own CSV repeats these in every row.
        for name in columns.keys() & {"time", "gravitational_constant"}:
            header[name] = next(iter(columns[name]), 0.0)

        def stacked(name: str) -> Reals:
            return _joined(name, [columns[part] for part in _COMPONENTS[name]]).reshape(3, -1).T

        return Particles(
            columns["mass"],
            stacked("position"),
            stacked("velocity") if has_velocity else None,
            columns.get("id"),
            header.get("time", 0.0),
            radius=columns.get("radius"),
            G=header.get("gravitational_constant"),
        )

    def _arrays(self) -> dict[str, NDArray[Any]]:
        """The caller may have replaced any array, even by a list or by one number for all."""
        arrays = {name: getattr(self, name) for name in ("id", "mass", "position", "velocity")}
        if self.radius is not None:
            arrays["radius"] = self.radius
        if all(isinstance(a, np.ndarray) and a.shape[:1] == (len(self),) for a in arrays.values()):
            return arrays
        return Particles(**arrays)._arrays()

    def _columns(self) -> dict[str, NDArray[Any]]:
        columns: dict[str, NDArray[Any]] = {}
        for name, array in self._arrays().items():
            columns |= zip(_COMPONENTS.get(name, [name]), np.atleast_2d(array.T), strict=True)
        return columns

    def _header(self) -> dict[str, float]:
        """In the columns' units, so that the numbers agree for a reader that knows no units."""
        own = AsGiven(self.mass, self.position, self.velocity).own
        entries = {"time": (self.time, "time"), "gravitational_constant": (self.G, "G")}
        return {
            name: cast(Quantity, value).to(own[kind]) if unit_of(value) and kind in own else value
            for name, (value, kind) in entries.items()
            if value is not None
        }


def refuse_beside_particles(**arrays: ArrayLike | None) -> None:
    for name, array in arrays.items():
        if array is not None:
            raise InputError(f"{name} is given twice: Particles have their own")


def units_for(particles: Particles, G: float | None) -> Units:
    """With the G that is given, or else the particles' own, or else 1."""
    if not isinstance(particles, Particles):
        raise InputError(f"particles are a {type(particles).__name__}, not kyoho.Particles")
    if G is None:
        G = 1.0 if particles.G is None else particles.G
    return units_of(G, particles.mass, particles.position, particles.velocity)


def pack(particles: Particles, units: Units) -> _core.Particles:
    # Checked anew, since the caller may have replaced any array.
    p = particles
    position = vectors("position", units.take("position", p.position, "length"))
    count = len(position)
    radius = units.take("radius", p.radius, "length")
    return _core.pack(
        scalars("mass", units.take("mass", p.mass, "mass"), count),
        position,
        np.zeros((count, 3))
        if p.velocity is None
        else vectors("velocity", units.take("velocity", p.velocity, "velocity"), count),
        integers("id", np.arange(1, count + 1) if p.id is None else p.id, count, np.int64),
        units.number("time", p.time, "time"),
        p.snapshot,
        None if radius is None else scalars("radius", radius, count),
        units.stated(p.G),
    )


def unpack(packed: _core.Particles, units: Units) -> Particles:
    particles = Particles(*packed.unpack())
    particles.mass = units.give(particles.mass, "mass")
    particles.position = units.give(particles.position, "length")
    particles.velocity = units.give(particles.velocity, "velocity")
    particles.radius = units.give(particles.radius, "length")
    particles.time = units.give(particles.time, "time")
    if isinstance(units, PhysicalUnits):
        particles.G = units.give(units.G, "G")
    return particles
