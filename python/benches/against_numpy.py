"""Times the package and the command against NumPy, in turn, on 200,000 matrices.

NumPy's SVD uses one thread, so ours is held to one. It computes float32 input in float64, so SciPy,
which calls LAPACK in float32, is timed too.

python python/benches/against_numpy.py target/release/sigmapack
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

import numpy as np
import scipy.linalg

import sigmapack

SCRIPT = """
import numpy as np
u, s, vt = np.linalg.svd(np.load("a.npy"))
np.savez("theirs.npz", u=u, s=s, vt=vt)
"""


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def compare(name: str, ours: Callable[[], object], theirs: Callable[[], object]) -> None:
    rounds = [(seconds(ours), seconds(theirs)) for _ in range(5)]
    our_time, their_time = map(median, zip(*rounds, strict=True))
    print(f"{name}: {our_time:.4f} s against {their_time:.2f} s, {their_time / our_time:.0f} times")


def main(command: Path) -> None:
    os.environ["RAYON_NUM_THREADS"] = "1"
    a = np.random.default_rng(0).standard_normal((200_000, 3, 3), dtype=np.float32)
    compare("NumPy, in f64", lambda: sigmapack.svd(a), lambda: np.linalg.svd(a))
    compare("SciPy, in f32", lambda: sigmapack.svd(a), lambda: scipy.linalg.svd(a))
    with tempfile.TemporaryDirectory() as folder:
        np.save(Path(folder, "a.npy"), a)

        def run(*arguments: str | Path) -> None:
            subprocess.run(arguments, cwd=folder, check=True, capture_output=True)

        compare(
            "file to file",
            lambda: run(command, "svd", "a.npy", "-o", "ours.npz"),
            lambda: run(sys.executable, "-c", SCRIPT),
        )


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
