"""Astropy's quantities, against the same work in bare SI numbers."""

import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from astropy import units as u
from astropy.constants import G
from astropy.coordinates import CartesianRepresentation
from astropy.table import Column, Table
from astropy.tests.helper import assert_quantity_allclose as assert_close
from numpy.testing import assert_allclose, assert_array_equal

import kyoho

KMS = u.km / u.s
RANDOM = np.random.default_rng(3)
MASS = RANDOM.uniform(10, 100, 20) * u.Msun
POSITION = RANDOM.normal(size=(20, 3)) * u.pc
VELOCITY = RANDOM.normal(size=(20, 3)) * KMS
SI = (MASS.si.value, POSITION.si.value, VELOCITY.si.value)


def stars():
    return kyoho.Particles(MASS, POSITION, VELOCITY)


def earth():
    speed = np.sqrt(G * u.Msun / u.au).to_value(KMS)
    velocity = [[0, 0, 0], [0, speed, 0]] * KMS
    return kyoho.Particles([1, 0] * u.Msun, [[0, 0, 0], [1, 0, 0]] * u.au, velocity)


@pytest.mark.parametrize("length", [u.pc, u.kpc, u.cm])
def test_forces_do_not_depend_on_the_units(length):
    expected = kyoho.forces(*SI, softening=(0.1 * u.pc).si.value, G=G.value)
    field = kyoho.forces(MASS.to(u.g), POSITION.to(length), VELOCITY, softening=0.1 * u.pc, G=G)
    assert_close(field.acceleration, expected.acceleration * u.m / u.s**2, rtol=1e-11)
    assert_close(field.jerk, expected.jerk * u.m / u.s**3, rtol=1e-10)
    assert_close(field.potential, expected.potential * u.J / u.kg, rtol=1e-13)
    assert field.potential.unit == KMS**2


def test_points_columns_lists_and_floats_are_converted():
    mass = Column(np.float32([1e30]), unit="kg")
    got = kyoho.potential(mass, [[0, 0, 0]] * u.kpc, at=[[1 * u.au, 0, 0], [0, 2, 0] * u.pc], G=G)
    assert_close(got, -G * float(mass[0]) * u.kg / u.Quantity([1 * u.au, 2 * u.pc]), rtol=1e-14)


def test_totals():
    expected, got = kyoho.totals(kyoho.Particles(*SI), G=G.value), kyoho.totals(stars(), G=G)
    assert_close(got.mass, expected.mass * u.kg)
    assert_close(got.energy, expected.energy * u.J)
    assert_close(got.momentum, expected.momentum * u.N * u.s)
    assert_close(got.angular_momentum, expected.angular_momentum * u.J * u.s)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: kyoho.potential(MASS.value, POSITION, G=G), "mass has no unit"),
        (lambda: kyoho.potential(MASS, POSITION, softening=0.1, G=G), "softening has no unit"),
        (lambda: kyoho.potential(MASS, VELOCITY, G=G), "position is in km / s"),
        (lambda: kyoho.potential(MASS, POSITION, G=1 * u.pc), "G is in pc"),
        (lambda: kyoho.potential(MASS, POSITION, at=[1 * u.pc, 2, 0], G=G), "at has no unit"),
        (lambda: kyoho.Integrator(earth(), G=G).advance(1), "until has no unit"),
        (lambda: kyoho.Integrator(earth(), G=G).kick(0, [1, 0, 0]), "kick has no unit"),
        (lambda: kyoho.Integrator(earth(), G=G, fields="point:mass=1"), "mass has no unit"),
        (lambda: kyoho.Integrator(earth(), G=G, fields="point:mass=1 sun"), "astropy knows"),
        (lambda: kyoho.Integrator(earth(), G=G, field=lambda t, x: (x, 0)), "acceleration is in"),
        (lambda: stars() + kyoho.Particles(*SI), "mass has no unit"),
    ],
)
def test_a_bare_number_or_a_wrong_unit_is_an_error(call, message):
    with pytest.raises(kyoho.InputError, match=message):
        call()


def test_a_bare_g_ignores_units_and_says_so():
    with pytest.warns(kyoho.UnitWarning) as caught:
        got = kyoho.potential(MASS, POSITION.to(u.kpc), softening=0.01 * u.pc, G=2)
    assert [str(warning.message).split(",")[1] for warning in caught] == [" kpc", " solMass", " pc"]
    assert {warning.filename for warning in caught} == {__file__}
    expected = kyoho.potential(MASS.value, POSITION.to_value(u.kpc), softening=0.01, G=2)
    assert type(got) is np.ndarray
    assert_array_equal(got, expected)


def test_a_program_of_the_first_release_may_mix_the_particles_with_bare_numbers():
    def program(before):
        before.position[:, 0] += 3
        before.velocity -= 0.5
        run = kyoho.Integrator(before, G=4.3e-3, softening=0.1)
        run.advance(0.1)
        moved = np.linalg.norm(run.particles().position - before.position, axis=1)
        near = np.linalg.norm(before.position, axis=1) < 3
        radius = float(kyoho.lagrangian_radii(before, [0.5])[0])
        both = np.concatenate([before.mass, [1]])
        return [*np.log10(moved[near]), radius, *both, *before.mass.tolist()]

    with pytest.warns(kyoho.UnitWarning):
        got = program(stars())
    assert_array_equal(got, program(kyoho.Particles(MASS.value, POSITION.value, VELOCITY.value)))
    with pytest.raises(u.UnitsError):
        stars().position + VELOCITY


def test_a_run_takes_and_gives_quantities_also_after_a_checkpoint(tmp_path):
    year = 2 * np.pi * np.sqrt(u.au**3 / (G * u.Msun)).to(u.day)
    run = kyoho.Integrator(earth(), G=G, order=8, max_step=10 * u.day)
    run.advance(year / 4)
    assert_close(run.particles().position[1], [0, 1, 0] * u.au, atol=1e-8 * u.au)
    run.save(tmp_path / "run")
    resumed = kyoho.Integrator.resume(tmp_path / "run")
    for each in (run, resumed):
        each.advance(year / 2)
    end = resumed.particles()
    assert (end.position.unit, end.velocity.unit, end.time.unit) == (u.au, KMS, u.yr)
    assert_array_equal(end.position, run.particles().position)
    assert_close(resumed.time, year / 2)
    assert_close(kyoho.totals(pickle.loads(pickle.dumps(end))).mass, 1 * u.Msun)

    run.kick(0, [0, 0, 5] * u.m / u.s)
    run.move(0, [0, 0, 1] * u.pc)
    run.set_mass(1, 1 * u.M_earth)
    assert_close(run.particles().velocity[0, 2], 0.005 * KMS)
    assert_close(run.particles().position[0, 2], 1 * u.pc)
    assert_close(run.totals().mass, 1 * u.Msun + 1 * u.M_earth, rtol=1e-12)

    saved = (tmp_path / "run").read_bytes()
    (tmp_path / "run").write_bytes(saved.replace(b'"km / s"', b'"cm / s"'))
    with pytest.raises(kyoho.InputError, match="units is damaged"):
        kyoho.Integrator.resume(tmp_path / "run")


def test_a_checkpoint_of_release_0_2_keeps_its_units():
    run = kyoho.Integrator.resume(Path(__file__).parents[1] / "release/0.2/checkpoints/units.ckpt")
    assert_close(run.time, 30 * u.day)
    run.advance(np.pi / 2 * np.sqrt(u.au**3 / (G * u.Msun)))
    assert_close(run.particles().position[1], [0, 1, 0] * u.au, atol=1e-6 * u.au)


def test_a_checkpoint_keeps_units_of_the_callers_own(tmp_path):
    heavy = u.def_unit("heavy", np.pi * 1e10 * u.Msun)
    given = kyoho.Particles(MASS.to(heavy), POSITION.to(u.Unit(u.kpc / 0.7)), VELOCITY, G=G)
    kyoho.Ensemble([given]).save(tmp_path / "runs")
    back = kyoho.Ensemble.resume(tmp_path / "runs")[0].particles()
    assert_close(back.mass, MASS, rtol=1e-14)
    assert_close(back.position, POSITION, rtol=1e-14)


def test_fields_and_events_have_units():
    def point(t, x):
        assert t.unit.is_equivalent(u.s)
        r = np.linalg.norm(x, axis=1)
        return -G * u.Msun * x / r[:, None] ** 3, -G * u.Msun / r

    ends = []
    for field in ({"field": point}, {"fields": f"plummer: mass={(1 * u.Msun).si}, a=0"}, {}):
        run = kyoho.Integrator(earth()[1:] if field else earth(), G=G, order=6, **field)
        run.advance(100 * u.day)
        ends.append(run.particles().position[-1])
    assert_close(ends[:2], [ends[2]] * 2, atol=1e-6 * u.au)

    pair = kyoho.Particles(1 * u.Msun, [[0, 0, 0], [1, 0, 0]] * u.au, radius=1 * u.Rsun)
    ensemble = kyoho.Ensemble([pair, pair], G=G, collisions="stop")
    ensemble.advance(1 * u.yr)
    (event,) = ensemble[1].events
    assert_close(event.time, np.pi / 4 * np.sqrt(u.au**3 / (G * u.Msun)), rtol=1e-3)
    assert_close(np.ptp(event.particles.position[:, 0]), 2 * u.Rsun, rtol=1e-5)


def test_slices_joins_and_tables_keep_units():
    far = kyoho.Particles(1 * u.kg, [[1, 0, 0]] * u.kpc, radius=1 * u.km)
    both = stars()[:2] + far
    assert_close(both.position[2], [1000, 0, 0] * u.pc)
    assert_close(both.radius, [0, 0, 1] * u.km)
    assert_close(both.to_astropy()["vy"], [*VELOCITY[:2, 1], 0 * KMS])
    assert type(stars().to_astropy()["x"]) is u.Quantity
    assert both.to_pandas().attrs["units"]["vx"] == "km / s"
    expected = kyoho.lagrangian_radii(kyoho.Particles(*SI), [0.5]) * u.m
    assert_close(kyoho.lagrangian_radii(stars(), [0.5]), expected)


def test_a_file_gets_one_system_of_units_and_a_warning(tmp_path):
    given = kyoho.Particles(MASS, POSITION, VELOCITY, time=1 * u.Myr, radius=1 * u.au, G=G)
    with pytest.warns(kyoho.UnitWarning, match="length in pc"):
        kyoho.write_particles(tmp_path / "stars.csv", given)
    back = kyoho.read_particles(tmp_path / "stars.csv")
    assert_array_equal(back.velocity, VELOCITY.value)
    expected = [1.0227122, 1 / 206264.806, 4.3009173e-3]
    assert_allclose([back.time, back.radius[0], back.G], expected, rtol=1e-7)


def test_bare_numbers_need_nothing_but_numpy():
    program = """import kyoho, sys
kyoho.Integrator(kyoho.Particles(1, [[0, 0, 0], [1, 0, 0]])).advance(0.1)
kyoho.forces(1, [[0, 0, 0]])
print(*{name.partition(".")[0] for name in sys.modules})"""
    loaded = set(subprocess.check_output([sys.executable, "-c", program], text=True).split())
    assert "numpy" in loaded and not loaded & {"astropy", "pandas", "galpy", "gala", "scipy"}


def test_a_table_keeps_the_units_the_time_and_g(tmp_path):
    whole = kyoho.Particles(
        MASS, POSITION.to(u.au), VELOCITY, time=2 * u.yr, radius=1 * u.Rsun, G=G
    )
    whole.to_astropy().write(tmp_path / "stars.ecsv")
    table = Table.read(tmp_path / "stars.ecsv")
    table["y"] = table["y"].to(u.kpc)
    for back in map(kyoho.Particles.from_table, (table, whole.to_pandas())):
        assert_close(back.time, 2 * u.yr)
        assert_close(back.radius, 1 * u.Rsun)
        assert_close(kyoho.totals(back).energy, kyoho.totals(whole).energy)
    with pytest.warns(kyoho.ReadWarning, match="the radius is passed over"):
        assert_close(kyoho.read_particles(tmp_path / "stars.ecsv").time * u.au / KMS, 2 * u.yr)


def test_a_file_keeps_a_bare_g_beside_quantities(tmp_path):
    with pytest.warns(kyoho.UnitWarning, match="does not name its units"):
        kyoho.write_particles(tmp_path / "stars", kyoho.Particles(MASS, POSITION, G=0.0043))
    assert kyoho.read_particles(tmp_path / "stars").G == 0.0043


def test_coordinates_and_logarithms_are_named():
    with pytest.raises(kyoho.InputError, match=r"CartesianRepresentation; give .*xyz\.T"):
        kyoho.potential(1, CartesianRepresentation(POSITION.T), G=G)
    with pytest.raises(kyoho.InputError, match="mass is a logarithm"):
        kyoho.potential(MASS.to(u.dex(u.Msun)), POSITION.value)
