"""Symmetric matrices as rows of numbers."""

import math

import torch
from torch import Tensor

from .._native import tensor_order


@torch.compiler.assume_constant_result  # type: ignore[untyped-decorator, unused-ignore]
def _places(packed: str) -> tuple[int, ...]:
    return tuple(tensor_order(packed))


def as_matrices(a: Tensor, packed: str | None) -> Tensor:
    """A number off the diagonal stands for two entries, and gets the sum of their gradients."""
    if packed is None:
        return a
    places = _places(packed)
    if a.shape[-1:] != (max(places) + 1,):
        raise ValueError(f"a must be (..., {max(places) + 1}) for {packed}, not {tuple(a.shape)}")
    return torch.unflatten(a[..., list(places)], -1, (math.isqrt(len(places)), -1))


def as_rows(a: Tensor, packed: str | None) -> Tensor:
    if packed is None:
        return a
    places = _places(packed)
    return a.flatten(-2)[..., [places.index(place) for place in range(max(places) + 1)]]
