"""Times kyoho.potential on a Plummer sphere, beside pytreegrav's direct sum and its tree.

pip install pytreegrav
python python_potential.py 1e5 1e6
"""

import argparse
import os
import time
from collections.abc import Callable
from functools import partial

import numpy as np
import pytreegrav
from numpy.typing import NDArray

import kyoho

Reals = NDArray[np.float64]
Method = Callable[[Reals, Reals], Reals]


def peer(mass: Reals, position: Reals, **settings: object) -> Reals:
    return np.asarray(pytreegrav.Potential(position, mass, parallel=True, **settings))


METHODS: dict[str, Method] = {
    "kyoho double": partial(kyoho.potential, precision="double"),
    "kyoho single": partial(kyoho.potential, precision="single"),
    "pytreegrav bruteforce": partial(peer, method="bruteforce"),
    "pytreegrav tree": partial(peer, method="tree"),
}
# These need pytreegrav[cuda], and sum in single precision.
CUDA_METHODS: dict[str, Method] = {
    "pytreegrav cuda bruteforce": partial(peer, method="bruteforce", device="cuda"),
    "pytreegrav cuda tree": partial(peer, method="tree", device="cuda"),
}


def quickest(method: Method, stars: kyoho.Particles) -> tuple[float, Reals]:
    """The least of up to five times. A slow call is not repeated."""
    seconds: list[float] = []
    while len(seconds) < 5 and sum(seconds) < 10:
        began = time.perf_counter()
        potential = method(stars.mass, stars.position)
        seconds.append(time.perf_counter() - began)
    return min(seconds), potential


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("counts", nargs="*", type=float, default=[1e5, 1e6])
    parser.add_argument("--skip", action="append", choices=list(METHODS)[1:], default=[])
    parser.add_argument("--cuda", action="store_true", help="also time pytreegrav on the GPU")
    arguments = parser.parse_args()
    methods = {name: method for name, method in METHODS.items() if name not in arguments.skip}
    if arguments.cuda:
        methods |= CUDA_METHODS

    # The first call opens the device, or compiles the peer's loops.
    few = kyoho.plummer(2000)
    for method in methods.values():
        method(few.mass, few.position)
    print(f"# {kyoho.Gravity().devices}; {len(os.sched_getaffinity(0))} cores")
    print(f"{'N':>8}  {'method':27}{'seconds':>10}{'rms error':>11}{'max error':>11}")
    for count in arguments.counts:
        stars = kyoho.plummer(int(count))
        exact = None
        for name, method in methods.items():
            seconds, potential = quickest(method, stars)
            exact = potential if exact is None else exact
            error = np.abs(potential / exact - 1)
            rms = np.sqrt(np.mean(error**2))
            print(f"{len(stars):8}  {name:27}{seconds:10.4g}{rms:11.1e}{error.max():11.1e}")


if __name__ == "__main__":
    main()
