"""Particle files, with those that NumPy, pandas and h5py write."""

import gzip
import os
import subprocess
import sys
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

import h5py
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import kyoho

TABLE = np.random.default_rng(3).uniform(size=(5000, 7))
NAMES = ["mass", "x", "y", "z", "vx", "vy", "vz"]
GADGET = {"Masses": TABLE[:, 0], "Coordinates": TABLE[:, 1:4], "Velocities": TABLE[:, 4:]}
LENGTH = "system.get('S.I.').base('length')"


def stars() -> kyoho.Particles:
    return kyoho.Particles(TABLE[:, 0], TABLE[:, 1:4], TABLE[:, 4:], time=0.1, snapshot=7)


def assert_is_table(read: kyoho.Particles) -> None:
    assert_array_equal(np.column_stack([read.mass, read.position, read.velocity]), TABLE)


def write_gadget(path: Path, **storage: object) -> Path:
    with h5py.File(path, "w") as file:
        file.create_group("Header").attrs.update(Time=2.5, NumPart_Total=[0, len(TABLE)])
        for name, values in GADGET.items():
            file.create_dataset(f"PartType1/{name}", data=values, **storage)
    return path


def write_amuse(path: Path, chunks: int | None = None, y_unit: str = LENGTH) -> Path:
    """As AMUSE's write_set_to_file does by default."""
    speed = f"((1000.0 * {LENGTH}) * (system.get('S.I.').base('time')**-1))"
    units = ["system.get('S.I.').base('mass')", LENGTH, y_unit, LENGTH, speed, speed, speed]
    storage = {"compression": False, "chunks": (chunks,) if chunks else None}
    with h5py.File(path, "w", libver="latest") as file:
        group = file.create_group("data/0000000001")
        group.attrs["timestamp"] = 2.5
        group.create_dataset("keys", data=np.full(len(TABLE), 2**64 - 2, "u8"), **storage)
        for name, unit, values in zip(NAMES, units, TABLE.T, strict=True):
            group.create_dataset(f"attributes/{name}", data=values, **storage).attrs["units"] = unit
    return path


@pytest.mark.parametrize("format", [None, "csv"])
@pytest.mark.parametrize("name", ["a.txt", "a.gz"])
def test_tables_read_back(tmp_path: Path, name: str, format: str | None) -> None:
    kyoho.write_particles(tmp_path / name, stars(), format=format)
    back = kyoho.read_particles(tmp_path / name)
    assert_is_table(back)
    assert (back.time, back.snapshot) == (0.1, 7)


def test_numpy_and_pandas_open_our_csv(tmp_path: Path) -> None:
    path = tmp_path / "a.csv.gz"
    kyoho.write_particles(path, stars(), format="csv")
    assert_array_equal(np.genfromtxt(path, delimiter=",", names=True)["vz"], TABLE[:, 6])
    frame = pd.read_csv(path)
    assert_allclose(frame[NAMES], TABLE, rtol=1e-14)
    frame.to_csv(path)
    assert kyoho.read_particles(path).time == 0.1


def test_h5py_opens_our_hdf5(tmp_path: Path) -> None:
    kyoho.write_particles(tmp_path / "a", stars(), format="hdf5")
    with h5py.File(tmp_path / "a") as file:
        assert file["Header"].attrs["Time"] == 0.1
        assert list(file["Header"].attrs["NumPart_Total"]) == [0, len(TABLE), 0, 0, 0, 0]
        for name, values in GADGET.items():
            assert_array_equal(file["PartType1"][name], values)
        assert_is_table(kyoho.read_particles(tmp_path / "a"))


def test_a_guess_is_a_warning_at_the_callers_line(tmp_path: Path) -> None:
    np.savetxt(tmp_path / "a.gz", TABLE)
    with pytest.warns(kyoho.ReadWarning, match="m,x,y,z,vx,vy,vz.*`columns`") as caught:
        assert_is_table(kyoho.read_particles(tmp_path / "a.gz"))
    assert [warning.filename for warning in caught] == [__file__]


def test_columns_and_skipped_lines(tmp_path: Path) -> None:
    path = tmp_path / "a"
    np.savetxt(path, np.roll(TABLE, -1, axis=1), header="1 2", comments="")
    assert_is_table(kyoho.read_particles(path, columns="x,y,z,vx,vy,vz,m", skip_lines=1))
    assert_is_table(kyoho.read_particles(path, columns=["pos", "vel", "mass"], skip_lines=1))
    with pytest.raises(kyoho.InputError, match="^`columns` is"):
        kyoho.read_particles(path, columns="x,y")


@pytest.mark.parametrize("separator", [",", " ", "\t"])
def test_pandas_tables(tmp_path: Path, separator: str) -> None:
    pd.DataFrame(TABLE, columns=NAMES).to_csv(tmp_path / "a", sep=separator)
    assert_is_table(kyoho.read_particles(tmp_path / "a"))
    pd.DataFrame(TABLE).to_csv(tmp_path / "a", sep=separator)
    with pytest.warns(kyoho.ReadWarning):
        assert_is_table(kyoho.read_particles(tmp_path / "a"))


def test_a_file_that_cannot_be_written_is_an_os_error(tmp_path: Path) -> None:
    with pytest.raises(FileNotFoundError, match="absent"):
        kyoho.write_particles(tmp_path / "absent/a", stars())
    with pytest.raises(IsADirectoryError):
        kyoho.write_particles(tmp_path, stars())
    with pytest.raises(kyoho.InputError, match="the name says HDF5"):
        kyoho.write_particles(tmp_path / "a.h5", stars(), format="csv")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("storage", [{}, {"compression": 4, "shuffle": True, "fletcher32": True}])
def test_gadget(tmp_path: Path, storage: dict[str, object]) -> None:
    read = kyoho.read_particles(write_gadget(tmp_path / "a", **storage))
    assert_is_table(read)
    assert read.time == 2.5


def test_gadget_with_several_types_and_a_mass_table(tmp_path: Path) -> None:
    with h5py.File(write_gadget(tmp_path / "a"), "a") as file:
        file["Header"].attrs["MassTable"] = [0, 0, 0, 0, 3, 0]
        file["PartType4/Coordinates"] = file["PartType4/Velocities"] = np.ones((2, 3), ">f4")
        file["PartType4/ParticleIDs"] = np.array([9, 8], "u4")
    with pytest.warns(kyoho.ReadWarning, match="5000 of PartType1, 2 of PartType4"):
        read = kyoho.read_particles(tmp_path / "a")
    assert (read.mass[-1], read.position[-1, 2], read.id[-1]) == (3, 1, 8)


# One chunk, an array of them, and an array of several pages.
@pytest.mark.parametrize("chunks", [len(TABLE), None, 2])
def test_amuse(tmp_path: Path, chunks: int | None) -> None:
    with pytest.warns(kyoho.ReadWarning, match="`G` is 6.67428e-17"):
        read = kyoho.read_particles(write_amuse(tmp_path / "a", chunks))
    assert_is_table(read)
    assert (read.time, read.id[0]) == (2.5, -2)


@pytest.mark.parametrize("unit", [LENGTH, f"(695500000.0 * {LENGTH})"])
@pytest.mark.parametrize("radius", [0.5, np.nan])
def test_amuse_radii_are_read_where_they_are_fit(tmp_path: Path, unit: str, radius: float) -> None:
    with h5py.File(write_amuse(tmp_path / "a"), "r+") as file:
        group = file["data/0000000001/attributes"]
        group.create_dataset("radius", data=np.full(len(TABLE), radius)).attrs["units"] = unit
    with pytest.warns(kyoho.ReadWarning) as caught:
        read = kyoho.read_particles(tmp_path / "a")
    assert_is_table(read)
    if (unit, radius) == (LENGTH, 0.5):
        assert_array_equal(read.radius, np.full(len(TABLE), 0.5))
    else:
        assert read.radius is None
        assert "radii are passed over" in str(caught[-1].message)


def test_amuse_with_conflicting_units(tmp_path: Path) -> None:
    with pytest.raises(kyoho.InputError, match="x and y have different units"):
        kyoho.read_particles(write_amuse(tmp_path / "a", y_unit=f"(1000.0 * {LENGTH})"))


Change = Callable[[Any, str], object]
MASSES = "PartType1/Masses"


def link(file: h5py.File, other: str) -> None:
    file["elsewhere"] = h5py.ExternalLink(other, "PartType1")
    file[MASSES] = h5py.SoftLink("/elsewhere/Masses")


def virtual(file: h5py.File, other: str) -> None:
    layout = h5py.VirtualLayout((5000,), "f8")
    layout[:] = h5py.VirtualSource(other, MASSES, (5000,))
    file.create_virtual_dataset(MASSES, layout)


def chunk_of(size: int) -> Change:
    def change(file: h5py.File, other: str) -> None:
        dataset = file.create_dataset(MASSES, (5000,), "f8", chunks=(5000,), compression=1)
        dataset.id.write_direct_chunk((0,), zlib.compress(bytes(size)))

    return change


def masses(*shape: int, **settings: object) -> Change:
    return lambda file, other: file.create_dataset(MASSES, shape or None, "f8", **settings)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda file, other: None, "has no Masses"),
        (masses(data=[1]), "has 1 rows in place of 5000"),
        (masses(data=-TABLE[:, 0]), "negative"),
        (masses(data=TABLE), "does not have the shape"),
        (masses(5000), "never written"),
        (masses(5000, chunks=True), "never written"),
        (masses(2**26, chunks=True), "more than the limit"),
        (masses(2**40, chunks=True), "the limit is"),
        (masses(5000, chunks=(2**28,), maxshape=(None,)), "more than the limit"),
        (masses(data=TABLE[:, 0], compression="lzf"), "filter 32000"),
        (chunk_of(10**7), "expands to more than it claims"),
        (chunk_of(8), "is damaged"),
        (link, "lies in another file"),
        (virtual, "lies in another file"),
        (lambda f, other: masses(5000, external=other)(f, other), "lies in another file"),
        (lambda f, other: f["Header"].attrs.create("NumFilesPerSnapshot", 2), "join them"),
        (lambda f, other: f["Header"].attrs.create("NumPart_Total", [1, 5000]), "promises 1"),
        (lambda f, other: f.move("PartType1", "stars"), "neither Gadget's layout"),
    ],
)
def test_a_bad_hdf5_file_is_refused(tmp_path: Path, change: Change, message: str) -> None:
    with h5py.File(write_gadget(tmp_path / "a"), "a") as file:
        del file[MASSES]
        change(file, str(write_gadget(tmp_path / "other")))
    with pytest.raises(kyoho.InputError, match=message):
        kyoho.read_particles(tmp_path / "a")


def last_words(folder: Path) -> str:
    """The last line on the standard error of a process with 1 GB that reads the file `a`."""
    script = 'ulimit -v 1000000; exec "$0" -c "import kyoho; kyoho.read_particles(\'a\')"'
    paths = {"PYTHONPATH": str(Path(kyoho.__file__).parents[1]), "OPENBLAS_NUM_THREADS": "1"}
    command = ["sh", "-c", script, sys.executable]
    result = subprocess.run(command, cwd=folder, env=os.environ | paths, capture_output=True)
    return result.stderr.decode().splitlines()[-1]


def test_hdf5_says_nothing_of_its_own_about_a_damaged_file(tmp_path: Path) -> None:
    path = write_amuse(tmp_path / "a")
    path.write_bytes(path.read_bytes().replace(b"timestamp", b"timestomp"))
    assert "InputError: a: cannot read it as HDF5" in last_words(tmp_path)


@pytest.mark.parametrize("line", [b"1 0 0 0 0 0 0\n", b"\n"])
def test_a_gzip_bomb_is_refused_in_little_memory(tmp_path: Path, line: bytes) -> None:
    (tmp_path / "a").write_bytes(gzip.compress(line * 10**6) * 2000)
    assert "expands to more than the limit" in last_words(tmp_path)


def test_an_hdf5_file_of_release_0_2_is_read_whole() -> None:
    read = kyoho.read_particles(Path(__file__).parents[1] / "release/0.2/particles.hdf5")
    assert (read.time, read.snapshot, read.G) == (1.5, 7, 4)
    rows = np.column_stack([read.id, read.mass, read.position, read.velocity, read.radius])
    assert rows.tolist() == [[5, 1, 1, 2, 3, 7, 8, 9, 0.25], [3, 2, 4, 5, 6, 10, 11, 12, 0.5]]
