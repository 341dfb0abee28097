"""Times the package and the command against NumPy, on one thread.

NumPy computes in float64 whatever it is given, so only those rows are like for like.

python python/benches/against_numpy.py target/release/sigmapack
"""

from rounds import compare  # isort: skip

import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

import sigmapack

Doubles = NDArray[np.float64]
RANDOM = np.random.default_rng(0)
SCRIPT = """
import numpy as np
u, s, vt = np.linalg.svd(np.load("a.npy"))
np.savez("theirs.npz", u=u, s=s, vt=vt)
"""


def decompositions(wide: Doubles) -> None:
    svds: list[Callable[..., object]] = [sigmapack.linalg.svd, sigmapack.svd]
    names = ["linalg.svd, f64", "svd, f32"]
    for name, svd, every in zip(names, svds, [wide, wide.astype("f4")], strict=True):
        for a in [every[0], every[:64], every[:4096], every]:
            count, theirs = a.size // 9, partial(np.linalg.svd, a)
            compare(f"{name}, {count:,}", partial(svd, a), theirs)
    reused = partial(sigmapack.svd, wide, out=sigmapack.svd(wide))
    compare(f"svd, f64, {len(wide):,}, with out=", reused, partial(np.linalg.svd, wide))


def tensors(wide: Doubles) -> None:
    def logarithm(a: Doubles) -> object:
        w, v = np.linalg.eigh(a)
        return v * np.log(w)[..., None, :] @ v.swapaxes(-1, -2)

    definite = wide.swapaxes(1, 2) @ wide + 0.1 * np.eye(3)
    theirs = partial(logarithm, definite)
    compare("sym.logm, f64", partial(sigmapack.sym.logm, definite), theirs)
    reused = partial(sigmapack.sym.logm, definite, out=np.empty_like(definite))
    compare("sym.logm, f64, with out=", reused, theirs)
    for name in ["det", "inv", "cond"]:
        ours, numpys = (partial(getattr(it, name), wide) for it in (sigmapack.linalg, np.linalg))
        compare(f"linalg.{name}, f64", ours, numpys)


def kabsch(source: Doubles, target: Doubles) -> object:
    p, q = (points.mean(axis=1, keepdims=True) for points in (source, target))
    u, _, vt = np.linalg.svd((target - q).swapaxes(1, 2) @ (source - p))
    u[..., 2] *= np.sign(np.linalg.det(u @ vt))[:, None]
    rotation = u @ vt
    return rotation, q - p @ rotation.swapaxes(1, 2)


def points() -> None:
    def normals(cloud: Doubles, neighbours: NDArray[np.int64]) -> object:
        spread = cloud[neighbours]
        spread -= spread.mean(axis=1, keepdims=True)
        return np.linalg.eigh(spread.swapaxes(1, 2) @ spread)[1][..., 0]

    source, noise = RANDOM.standard_normal((2, 50_000, 20, 3))
    pair = source, 3 * source + noise
    compare("50,000 fits of 20 points, f64", partial(sigmapack.fit, *pair), partial(kabsch, *pair))
    cloud = RANDOM.standard_normal((100_000, 3))
    cloud /= np.linalg.norm(cloud, axis=1, keepdims=True)
    given = cloud, KDTree(cloud).query(cloud, 16)[1]
    compare("normals from 16, f64", partial(sigmapack.fit_plane, *given), partial(normals, *given))


def files(command: Path, wide: Doubles) -> None:
    with tempfile.TemporaryDirectory() as folder:
        np.save(Path(folder, "a.npy"), wide)
        run = partial(subprocess.run, cwd=folder, check=True, capture_output=True)
        ours = [str(command), "svd", "a.npy", "-o", "ours.npz"]
        theirs = [sys.executable, "-c", SCRIPT]
        compare("file to file, f64", partial(run, ours), partial(run, theirs))


if __name__ == "__main__":
    matrices = RANDOM.standard_normal((500_000, 3, 3))
    decompositions(matrices)
    tensors(matrices)
    points()
    files(Path(sys.argv[1]).resolve(), matrices)
