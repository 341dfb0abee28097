"""Times `sigmapack.torch` against RoMa, on one thread.

python python/benches/against_roma.py
"""

from rounds import compare  # isort: skip

from collections.abc import Callable
from functools import partial

import roma
import torch
from torch import Tensor

import sigmapack.torch


def both_ways(function: Callable[[Tensor], Tensor], a: Tensor, by: Tensor) -> object:
    return torch.autograd.grad(function(a), a, by)


def rotations() -> None:
    for count in [64, 4096, 1_000_000]:
        a, by = torch.randn(count, 3, 3, requires_grad=True), torch.randn(count, 3, 3)
        ours, theirs = (
            partial(both_ways, function, a, by)
            for function in (sigmapack.torch.closest_rotation, roma.special_procrustes)
        )
        compare(f"rotation and gradient, {count:,}", ours, theirs)


def fits() -> None:
    source, target = torch.randn(2, 50_000, 20, 3, dtype=torch.float64)
    ours = partial(sigmapack.torch.fit, source, target + 3 * source)
    theirs = partial(roma.rigid_points_registration, *ours.args)
    compare("50,000 fits of 20 points, f64", ours, theirs)
    arrays = partial(sigmapack.fit, *(points.numpy() for points in ours.args))
    compare("the same, from NumPy arrays", arrays, theirs)


if __name__ == "__main__":
    torch.set_num_threads(1)
    rotations()
    fits()
