"""The units in which the library computes, and in which results go back."""

import math
from functools import cache
from typing import Any, TypeVar, cast

from ._arguments import number
from ._core import are_same_units
from ._errors import InputError, Status, UnitWarning, warn
from ._quantities import Unit, unit_of, value_in

Value = TypeVar("Value")

# The powers of the caller's mass, length and speed, and of the unit of time, in each result.
POWERS = {
    "mass": (1, 0, 0, 0),
    "length": (0, 1, 0, 0),
    "velocity": (0, 0, 1, 0),
    "time": (0, 0, 0, 1),
    "acceleration": (0, 0, 1, -1),
    "jerk": (0, 0, 1, -2),
    "potential": (0, 0, 2, 0),
    "energy": (1, 0, 2, 0),
    "momentum": (1, 0, 1, 0),
    "angular momentum": (1, 1, 1, 0),
    "density": (1, -3, 0, 0),
    "G": (-1, 1, 2, 0),
}


class Units:
    """Bare numbers, which pass as they are. A resumed run does not know its G."""

    def __init__(self, G: float = math.nan) -> None:
        self.G = G

    def take(self, name: str, value: Value, kind: str) -> Value:
        """An argument as the library needs it."""
        return value

    def give(self, value: Value, kind: str) -> Value:
        """A result as the caller wants it."""
        return value

    def number(self, name: str, value: float, kind: str) -> float:
        return number(name, self.take(name, value, kind))

    def optional(self, name: str, value: float | None, kind: str) -> float | None:
        return None if value is None else self.number(name, value, kind)

    def stated(self, G: float | None) -> float | None:
        """The particles' own G in these units, if that is known. Warns if another is in use."""
        if G is None or (unit_of(G) is not None) != isinstance(self, PhysicalUnits):
            return None
        own = self.number("the particles' G", G, "G")
        if not are_same_units(own, self.G):
            warn(
                f"G is {self.give(self.G, 'G'):.6g}, though the particles state {G:.6g}",
                UnitWarning,
            )
        return own


class AsGiven(Units):
    """For work that needs no G. Masses, positions and velocities keep their numbers, and the other
    values follow their units."""

    def __init__(self, mass: object, position: object, velocity: object) -> None:
        super().__init__()
        m, x, v = (cast(Unit, unit_of(value)) for value in (mass, position, velocity))
        kinds = {"mass": m, "length": x, "velocity": v}
        self._position = position
        self.own = {kind: unit for kind, unit in kinds.items() if unit is not None}
        if len(self.own) == len(kinds):
            self.own |= {"time": x / v, "G": x * v**2 / m}

    def take(self, name: str, value: Value, kind: str) -> Value:
        if (unit := unit_of(value)) is None:
            return value
        return cast(Value, value_in(name, value, self.own.setdefault(kind, unit)))

    def stated(self, G: float | None) -> float | None:
        """The numbers stay as they are, and so a bare G still belongs to them."""
        is_unknown = G is None or (unit_of(G) is not None and "G" not in self.own)
        return None if is_unknown else self.optional("the particles' G", G, "G")

    def give(self, value: Value, kind: str) -> Value:
        m, x, _, _ = POWERS[kind]
        if unit_of(self._position) is None or (m and "mass" not in self.own):
            return value
        unit = self.own["length"] ** x * self.own.get("mass", 1) ** m
        # The positions' class may be the lenient one.
        kind_of_quantity: Any = type(getattr(self._position, "quantity", self._position))
        return cast(Value, kind_of_quantity(value, unit))


@cache
def _units_by_kind(mass: Unit, length: Unit, speed: Unit) -> dict[str, tuple[Unit, Unit]]:
    """The library's unit and the caller's for each kind of value."""
    from astropy import units as u

    # The library's messages and steps are in this unit, so it should be one with a name.
    crossing = length / speed
    time = min((u.s, u.day, u.yr, u.Myr, u.Gyr), key=lambda t: abs(math.log(crossing.to(t))))
    return {"angle": (u.rad, u.rad)} | {
        kind: (
            mass**m * length ** (x + v) * time ** (t - v),
            mass**m * length**x * speed**v * time**t,
        )
        for kind, (m, x, v, t) in POWERS.items()
    }


class PhysicalUnits(Units):
    """Astropy's quantities. Results have the units of the masses, positions and velocities."""

    def __init__(self, G: float, mass: Unit, length: Unit, speed: Unit) -> None:
        """A bare G is in the library's units already."""
        self.bases = (mass, length, speed)
        self._units = _units_by_kind(*self.bases)
        super().__init__(G if unit_of(G) is None else self.number("G", G, "G"))

    def inner(self, kind: str) -> Unit:
        """The unit of the library's numbers."""
        return self._units[kind][0]

    def take(self, name: str, value: Value, kind: str) -> Value:
        return value if value is None else cast(Value, value_in(name, value, self.inner(kind)))

    def give(self, value: Value, kind: str) -> Value:
        inner, outer = self._units[kind]
        return value if value is None else cast(Value, (value * inner).to(outer))


def units_of(G: float, mass: Any, position: Any, velocity: Any = None) -> Units:  # noqa: ANN401
    """Quantities if G is one, and else bare numbers."""
    units: Units
    if unit_of(G) is None:
        units = Units(number("G", G))
    else:
        from astropy import units as u

        # A wrong or missing unit is named when its value is taken.
        usual = zip((mass, position, velocity), (u.Msun, u.pc, u.km / u.s), strict=True)
        given = [(unit_of(value), unit) for value, unit in usual]
        bases = [
            own if own is not None and own.is_equivalent(unit) else unit for own, unit in given
        ]
        units = PhysicalUnits(G, *bases)
    if not 0 < units.G < math.inf:
        raise InputError(f"G must be finite and above 0, not {G}", Status.BAD_SETTING)
    return units
