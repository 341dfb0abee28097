"""Lets an elastic bar sag from its rest state, and draws it.

At rest every deformation gradient is the identity, where the gradient of `torch.linalg.svd` is NaN.

python python/examples/elastic_bar.py bar.png
"""

import sys
from collections.abc import Callable
from itertools import permutations

import torch
from PIL import Image, ImageDraw
from torch import Tensor

import sigmapack.torch

CELLS = (20, 4, 2)
GRAVITY = 2.5e-4
REST = torch.cartesian_prod(*(torch.arange(n + 1.0, dtype=torch.float64) for n in CELLS))
CORNERS = torch.arange(len(REST)).reshape([n + 1 for n in CELLS])


def tetrahedra() -> Tensor:
    """Six in each cell, one for each way along its edges from one corner to the opposite."""
    strides, first = torch.tensor(CORNERS.stride()), CORNERS[:-1, :-1, :-1].reshape(-1, 1)
    paths = [strides[list(order)].cumsum(0) for order in permutations(range(3))]
    return torch.cat([torch.cat([first, first + path], 1) for path in paths])


def edges(points: Tensor, elements: Tensor) -> Tensor:
    return (points[elements[:, 1:]] - points[elements[:, :1]]).mT


def relax(rotation: Callable[[Tensor], Tensor], steps: int) -> tuple[Tensor, Tensor]:
    """The points, and the first gradient of the energy. The left end is held."""
    elements, is_free = tetrahedra(), REST[:, :1] > 0
    unshape = edges(REST, elements).inverse()
    moves = torch.zeros_like(REST, requires_grad=True)

    def energy() -> Tensor:
        points = REST + moves * is_free
        f = edges(points, elements) @ unshape
        strain = ((f - rotation(f)) ** 2).sum() + ((sigmapack.torch.det(f) - 1) ** 2).sum()
        total: Tensor = strain / 6 + GRAVITY * points[:, 1].sum() * 4
        moves.grad = torch.autograd.grad(total, moves)[0]
        return total.detach()

    energy()
    assert moves.grad is not None
    first = moves.grad.clone()
    if steps:
        torch.optim.LBFGS([moves], max_iter=steps, line_search_fn="strong_wolfe").step(energy)
    return REST + moves.detach() * is_free, first


def by_pytorchs_svd(f: Tensor) -> Tensor:
    u, _, vh = torch.linalg.svd(f)
    rotation: Tensor = u @ vh
    return rotation


def draw(points: Tensor, path: str) -> None:
    picture = Image.new("RGB", (720, 520), "white")
    for shape, colour in [(REST, "lightgray"), (points, "navy")]:
        side = shape[CORNERS[:, :, 0], :2] * torch.tensor([32, -32]) + torch.tensor([40, 160])
        for line in [*side, *side.transpose(0, 1)]:
            ImageDraw.Draw(picture).line(line.flatten().tolist(), colour, width=2)
    picture.save(path)


if __name__ == "__main__":
    _, theirs = relax(by_pytorchs_svd, 0)
    sagged, ours = relax(sigmapack.torch.closest_rotation, 400)
    print(
        f"NaN in the first gradient: {theirs.isnan().sum()} by PyTorch, {ours.isnan().sum()} here"
    )
    print(f"The tip sinks by {(REST - sagged)[-1, 1]:.2f} cells")
    draw(sagged, sys.argv[1])
