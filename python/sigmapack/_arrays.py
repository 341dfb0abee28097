"""From whatever callers pass to the bytes that kernels take."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._native import Kernel

Floats = NDArray[np.float32]


def real(values: ArrayLike, name: str) -> NDArray[Any]:
    if type(values) is not np.ndarray and np.ma.is_masked(values):
        raise TypeError(f"{name} has masked values: fill them first, with NaN if you like")
    array = np.asarray(values)
    if array.dtype.kind not in "fiu":
        raise TypeError(f"{name} must hold floats or integers, not {array.dtype}")
    return array


def check_shape(array: NDArray[Any], name: str, *endings: tuple[int, ...]) -> None:
    """The endings are of one length."""
    if array.shape[-len(endings[0]) :] not in endings:
        wanted = " or ".join(f"(..., {', '.join(map(str, ending))})" for ending in endings)
        raise ValueError(f"{name} must have shape {wanted}, not {array.shape}")


def float32(array: NDArray[Any], name: str) -> Floats:
    """Copies only what is not contiguous float32 already."""
    try:
        with np.errstate(all="ignore", over="raise"):
            return np.ascontiguousarray(array, dtype=np.float32)
    except FloatingPointError:
        raise ValueError(f"{name} has values above 3.4e38, which float32 cannot hold") from None


def run(
    kernel: Kernel, device: str, inputs: Sequence[NDArray[Any]], outputs: Sequence[NDArray[Any]]
) -> None:
    """The arrays must be contiguous."""
    reads, writes = ([a.reshape(-1).view(np.uint8) for a in side] for side in (inputs, outputs))
    kernel.run(device, reads, writes)
