"""Many systems side by side."""

from collections.abc import Callable, Iterable, Iterator
from math import isclose
from statistics import fmean
from typing import Literal

from . import _core
from ._arguments import Path
from ._callbacks import Callbacks
from ._errors import InputError, error_of, text_of
from ._integrator import Integrator
from ._particles import Particles, pack, units_for
from ._quantities import unit_of, value_in
from ._run import Run
from ._units import Units

Outcome = Literal["not_yet", "reached", "stopped", "failed"]
OUTCOMES: tuple[Outcome, ...] = ("not_yet", "reached", "stopped", "failed")


def _same_constant(first: float | None, other: float | None) -> bool:
    """Only rounding may differ, since every system is run with the G of the first."""
    if (unit := unit_of(first)) is not None and unit_of(other) is not None:
        first, other = (value_in("G", G, unit) for G in (first, other))
    elif unit is not None or unit_of(other) is not None:
        return False
    return isclose(1 if first is None else first, 1 if other is None else other)


class Ensemble(Run[Iterable[Particles], _core.Ensemble]):
    """Evolves independent systems side by side, each on one CPU core or one GPU.

    The keywords are those of `Integrator`, and `ensemble[k]` is the integrator of system k. A
    system that fails gives a RuntimeWarning and an entry in `errors`, and the others go on. `field`
    and `on_event` are called from several threads, and must not use the ensemble.
    """

    def _choose_units(
        self, systems: Iterable[Particles], G: float | None
    ) -> tuple[Iterable[Particles], Units]:
        if isinstance(systems, Particles):
            raise InputError("an ensemble takes a list of systems, each of them Particles")
        others = iter(systems)
        if (first := next(others, None)) is None:
            return [], Units(1)

        def in_the_same_units() -> Iterator[Particles]:
            yield first
            for k, system in enumerate(others, 1):
                if G is None and not _same_constant(first.G, system.G):
                    raise InputError(
                        f"system {k} has G = {system.G} and system 0 has G = {first.G};"
                        " an ensemble has one G, so give it one"
                    )
                yield system

        return in_the_same_units(), units_for(first, G)

    def _begin(
        self,
        systems: Iterable[Particles],
        settings_for: Callable[[Callbacks], _core.IntegratorSettings],
        chosen: _core.Options,
    ) -> None:
        self._adopt(_core.Ensemble(chosen))
        for particles in systems:
            callbacks = self._new_callbacks()
            self._core.add(pack(particles, self._units), settings_for(callbacks))
            if callbacks.raised is not None and not isinstance(callbacks.raised, Exception):
                raise callbacks.raised
            self._adopt_next(callbacks)
        self._use(lambda core: None)

    def _go_on(self, path: Path, contents: bytes | None, chosen: _core.Options) -> None:
        self._adopt(_core.Ensemble(_core.EnsembleCheckpoint(path, contents), chosen))
        for k in range(len(self._core.outcomes())):
            callbacks = self._new_callbacks()
            if self._field is not None and self._core.has_integrator(k):
                self._core.integrator(k).set_field(callbacks)
            self._adopt_next(callbacks)
        self._use(lambda core: None)

    def _adopt(self, core: _core.Ensemble) -> None:
        self._core = core
        self._callbacks: list[Callbacks] = []
        self._integrators: dict[int, Integrator] = {}
        self._errors: dict[int, Exception] = {}

    def _adopt_next(self, callbacks: Callbacks) -> None:
        k = len(self._callbacks)
        self._callbacks.append(callbacks)
        if self._core.has_integrator(k):
            self._integrators[k] = Integrator._around(self._core.integrator(k), callbacks)

    def _take_news(self, messages: list[str]) -> None:
        """Notes new failures and warnings. Ctrl-C in a callback is no failure of its system."""
        interrupt = None
        for k, outcome in enumerate(self._core.outcomes()):
            if k in self._integrators:
                for message in self._integrators[k]._warnings.take():
                    messages.append(f"system {k}: {text_of(message)}")
            if OUTCOMES[outcome] != "failed" or k in self._errors:
                continue
            raised, self._callbacks[k].raised = self._callbacks[k].raised, None
            if raised is None or isinstance(raised, Exception):
                self._errors[k] = error_of(*self._core.error(k)) if raised is None else raised
                messages.append(f"system {k} failed: {self._errors[k]}")
            else:
                self._core.carry_on(k)
                interrupt = raised
        if interrupt is not None:
            raise interrupt

    def _mean_time(self) -> float:
        with self._turnstile.entered():
            return fmean([run._core.time() for run in self._integrators.values()] or [0])

    def carry_on(self, system: int) -> None:
        """Lets the next advance go on with a system that was stopped, or failed after it began."""
        k = range(len(self))[system]
        if k not in self._integrators:
            raise self._errors[k]
        with self._turnstile.entered():
            self._core.carry_on(k)
            self._errors.pop(k, None)

    @property
    def outcomes(self) -> list[Outcome]:
        """How each system's last advance ended."""
        return [OUTCOMES[outcome] for outcome in self._use(lambda core: core.outcomes())]

    @property
    def errors(self) -> dict[int, Exception]:
        """Why systems failed, by their numbers. A callback's exception is there as it was."""
        return dict(self._errors)

    def __len__(self) -> int:
        return len(self._callbacks)

    def __getitem__(self, system: int) -> Integrator:
        """Raises the error of a system that could not begin."""
        k = range(len(self))[system]
        if k not in self._integrators:
            raise self._errors[k]
        return self._integrators[k]

    def __iter__(self) -> Iterator[Integrator]:
        return (self[k] for k in range(len(self)))
