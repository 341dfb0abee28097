"""Pairs of numbers as RGBA8 texels."""

from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arrays import Floats, check_shape, float32, real, run
from ._loss import warn
from ._native import Kernel, narrow, unpackable


def pack(
    pairs: ArrayLike,
    format: str = "e4m11",
    *,
    rounding: Literal["nearest", "truncate"] = "nearest",
    device: str = "auto",
) -> NDArray[np.uint8]:
    """Packs shape (..., 2) into RGBA bytes of shape (..., 4), the same on every device.

    `format` is "e4m11", "f16", "bf16", "unorm16", "snorm16" or "u16", or two with a comma between.
    A value out of range saturates unless the format has infinity, and NaN becomes zero unless it
    has NaN. Either gets a LossWarning. float64 is rounded once, straight to the format.

    >>> pack([1.0, -1.0])
    array([168,   0,  40,   0], dtype=uint8)
    """
    values = real(pairs, "pairs")
    check_shape(values, "pairs", (2,))
    kernel, floats = Kernel.pack(format, rounding), float32(values, "pairs")
    exact: NDArray[np.float32 | np.float64] = floats.reshape(-1)
    if not np.can_cast(values.dtype, np.float32):
        exact = doubles = np.require(values, np.float64, ["C", "A"]).reshape(-1)
        narrow(format, rounding, doubles, floats.reshape(-1))
    texels = np.empty((*values.shape[:-1], 4), np.uint8)
    run(kernel, device, [floats], [texels])
    clipped, nan = unpackable(format, np.require(exact, requirements=["A"]))
    warn(clipped, values.shape, f"values clipped by {format}", "Rescale, or choose another format")
    warn(nan, values.shape, "NaN values", "f16 and bf16 keep NaN, and the others store it as zero")
    return texels


def unpack(texels: ArrayLike, format: str = "e4m11", *, device: str = "auto") -> Floats:
    """Turns RGBA bytes of shape (..., 4) back into float32 of shape (..., 2)."""
    given = real(texels, "texels")
    check_shape(given, "texels", (4,))
    if given.dtype.kind == "f":
        raise TypeError(f"texels must hold bytes, not {given.dtype}")
    if given.dtype != np.uint8 and np.any((given < 0) | (given > 255)):
        raise ValueError("texels must be from 0 to 255")
    pairs = np.empty((*given.shape[:-1], 2), np.float32)
    run(Kernel.unpack(format), device, [np.ascontiguousarray(given, np.uint8)], [pairs])
    return pairs
