"""Times fits in `f32` against NumPy, SciPy, mdtraj and RoMa, on one thread.

python python/benches/fits.py
"""

from rounds import compare  # isort: skip

from collections.abc import Callable
from functools import partial
from typing import Any

import mdtraj
import numpy as np
import roma
import torch
from against_numpy import kabsch
from scipy.spatial import KDTree

import sigmapack
import sigmapack.torch

RANDOM = np.random.default_rng(0)


def pair(*shape: int) -> tuple[Any, Any]:
    source, noise = RANDOM.standard_normal((2, *shape, 3), np.float32)
    return source, 3 * source + noise


def sets() -> None:
    for shape in [(1, 10), (1, 1_000_000), (40_000, 20)]:
        given = pair(*shape)
        ours = partial(sigmapack.fit, *given)
        compare(f"sets of {shape}, NumPy", ours, partial(kabsch, *given))
        if shape[1] > 10:
            source, target = (points.astype(float) for points in given)
            compare("  f64", ours, partial(sigmapack.fit, source, target))
            compare("  fit_plane", ours, partial(sigmapack.fit_plane, given[0]))


def trajectories() -> None:
    frames = pair(2000, 1000)[0]
    whole, few = mdtraj.Trajectory(frames.copy(), None), mdtraj.Trajectory(frames[:200], None)
    theirs = partial(mdtraj.rmsd, whole, whole, 0, parallel=False)
    compare("2,000 frames of 1,000, mdtraj", partial(sigmapack.fit, frames, frames[0]), theirs)
    few.center_coordinates()
    compare(
        "all pairs of 200, mdtraj",
        partial(sigmapack.fit, frames[:200, None], frames[:200]),
        lambda: [mdtraj.rmsd(few, few, i, parallel=False, precentered=True) for i in range(200)],
    )


def gradients() -> None:
    def there_and_back(fit: Callable[..., Any], source: torch.Tensor, target: torch.Tensor) -> None:
        torch.autograd.grad(fit(source, target)[0][:, 0, 1].sum(), (source, target))

    for shape in [(10_000, 10), (50, 4000)]:
        given = [torch.from_numpy(points).requires_grad_() for points in pair(*shape)]
        ours, theirs = (
            partial(there_and_back, fit, *given)
            for fit in (sigmapack.torch.fit, roma.rigid_points_registration)
        )
        compare(f"gradients of {shape}, RoMa", ours, theirs)


def normals() -> None:
    cloud = pair(100_000)[0]
    cloud /= np.linalg.norm(cloud, axis=1, keepdims=True)
    compare(
        "100,000 normals, SciPy's KDTree",
        partial(sigmapack.fit_plane, cloud, nearest=16),
        lambda: sigmapack.fit_plane(cloud, KDTree(cloud).query(cloud, 16)[1]),
    )


if __name__ == "__main__":
    torch.set_num_threads(1)
    for group in (sets, trajectories, gradients, normals):
        group()
