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


if __name__ == "__main__":
    torch.set_num_threads(1)
    rotations()
