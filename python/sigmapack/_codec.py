"""Pairs of numbers as RGBA8 texels."""

from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arrays import Columns, check_width, flat, is_ready, pieces, real, table
from ._loss import warn


def pack(
    pairs: ArrayLike,
    format: str | None = None,
    *,
    rounding: Literal["nearest", "truncate"] = "nearest",
    columns: Columns = None,
    device: str = "auto",
) -> NDArray[np.uint8]:
    """Packs shape (..., 2) into RGBA bytes of shape (..., 4), the same on every device.

    `format` is "e4m11", "f16", "bf16", "unorm16", "snorm16" or "u16", or two with a comma between.
    With none it is "e4m11", and data which that cannot hold is refused. A named format saturates
    unless it has infinity, and stores NaN as zero unless it has NaN. Either gets a LossWarning.
    float64 is rounded once, straight to the format.

    >>> pack([1.0, -1.0])
    array([168,   0,  40,   0], dtype=uint8)
    """
    values, _ = table(pairs, "pairs", columns)
    check_width(values, "pairs", 2)
    packer, texels = _native.Packer(format, rounding), np.empty((*values.shape[:-1], 4), np.uint8)
    exact = np.float32 if np.can_cast(values.dtype, np.float32) else np.float64
    for piece in [(...,)] if is_ready(values, np.float32) else pieces(values.shape[:-1]):
        packer.pack(device, flat(values[piece], exact), texels[piece].reshape(-1))
    warn(packer.finish(values.shape))
    return texels


def unpack(
    texels: ArrayLike, format: str = "e4m11", *, device: str = "auto"
) -> NDArray[np.float32]:
    """Turns RGBA bytes of shape (..., 4) back into float32 of shape (..., 2)."""
    given = real(texels, "texels")
    check_width(given, "texels", 4)
    if given.dtype.kind == "f":
        raise TypeError(f"texels must hold bytes, not {given.dtype}")
    if given.dtype != np.uint8 and not 0 <= given.min(initial=0) <= given.max(initial=0) <= 255:
        raise ValueError("texels must be from 0 to 255")
    pairs = np.empty((*given.shape[:-1], 2), np.float32)
    for piece in [(...,)] if is_ready(given, np.uint8) else pieces(given.shape[:-1]):
        _native.unpack(device, format, flat(given[piece], np.uint8), pairs[piece].reshape(-1))
    return pairs
