"""Times the package and the command against NumPy, in turn.

NumPy's SVD uses one thread, so ours is held to one. It computes in float64 whatever it is given.

python python/benches/against_numpy.py target/release/sigmapack
"""

import os
import subprocess
import sys
import tempfile
import timeit
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

import numpy as np

import sigmapack

SCRIPT = """
import numpy as np
u, s, vt = np.linalg.svd(np.load("a.npy"))
np.savez("theirs.npz", u=u, s=s, vt=vt)
"""


def compare(
    name: str, ours: Callable[[], object], theirs: Callable[[], object], calls: int = 1
) -> None:
    samples = range(5 if calls == 1 else 25)
    rounds = [
        [1e6 * timeit.timeit(work, number=calls) / calls for work in (ours, theirs)]
        for _ in samples
    ]
    our_time, their_time = map(median, zip(*rounds, strict=True))
    ratio = median(theirs / ours for ours, theirs in rounds)
    print(f"{name:32} {our_time:12,.1f} µs against {their_time:12,.1f}: {ratio:6.2f} times")


def main(command: Path) -> None:
    os.environ["RAYON_NUM_THREADS"] = "1"
    wide = np.random.default_rng(0).standard_normal((500_000, 3, 3))
    svds: list[Callable[..., object]] = [sigmapack.linalg.svd, sigmapack.svd]
    names = ["linalg.svd, f64", "svd, f32"]
    for name, svd, every in zip(names, svds, [wide, wide.astype("f4")], strict=True):
        for a in [every[0], every[:64], every[:4096], every]:
            count = a.size // 9
            compare(
                f"{name}, {count:,}",
                partial(svd, a),
                partial(np.linalg.svd, a),
                max(1, 8192 // (count + 3)),
            )

    with tempfile.TemporaryDirectory() as folder:
        np.save(Path(folder, "a.npy"), wide)
        run = partial(subprocess.run, cwd=folder, check=True, capture_output=True)
        ours = [str(command), "svd", "a.npy", "-o", "ours.npz", "--precision", "f64"]
        compare(
            "file to file, f64", partial(run, ours), partial(run, [sys.executable, "-c", SCRIPT])
        )


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
