"""Pairs of numbers as RGBA8 texels."""

from __future__ import annotations

from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arrays import Columns, are_floats, check_width, flat, floats, is_ready, pieces, real, table
from ._loss import warn

ByteOrder = Literal["rgba", "native"]
Rounding = Literal["nearest", "truncate", "stochastic"]


def pack(
    pairs: ArrayLike,
    format: str | None = None,
    *,
    rounding: Rounding = "nearest",
    seed: int | None = None,
    byte_order: ByteOrder = "rgba",
    scalar_first: bool = False,
    columns: Columns = None,
    device: str = "auto",
) -> NDArray[np.uint8]:
    """Packs shape (..., 2) into RGBA bytes of shape (..., 4), the same on every device.

    `format` is "e4m11", "f16", "bf16", "unorm16", "snorm16" or "u16", or two with a comma between.
    With none it is "e4m11", and data which that cannot hold is refused, as is a component whose
    small values it would lose. A named format saturates unless it has infinity, and stores NaN as
    zero unless it has NaN. Either gets a LossWarning.
    float64 is rounded once, straight to the format. The "native" `byte_order` is the one that
    vertex formats read, and that `.view(np.float16)` does.

    "stochastic" `rounding` has no bias, so that small changes to a stored field add up. Its noise
    follows from `seed` and each pair's index. Change the seed at every step, or give none.

    "oct8" and "oct16" pack vectors (..., 3), and "quat10" and "quat16" quaternions (..., 4), into
    2, 4, 4 and 8 native bytes. They keep the direction alone, and refuse what has none. A
    quaternion is x, y, z, w, or with `scalar_first`, w, x, y, z. Its code is the same either way.

    >>> pack([1.0, -1.0])
    array([168,   0,  40,   0], dtype=uint8)
    """
    values, names = table(pairs, "pairs", columns)
    direction = _native.direction(format or "e4m11", scalar_first)
    numbers, size = direction or (2, 4)
    check_width(values, f"an array for {format}" if direction else "pairs", numbers)
    texels = np.empty((*values.shape[:-1], size), np.uint8)
    if format and direction:
        if rounding != "nearest" or seed is not None:
            raise ValueError(f"{format} takes the nearest code, and has no other rounding")
        first = 0
        for piece in pieces(values.shape[:-1]):
            whole, codes = (values.shape, names, first), texels[piece].reshape(-1)
            given = floats(values[piece])
            _native.pack_directions(device, format, scalar_first, whole, given, codes)
            first += codes.size // size
        return texels
    packer = _native.Packer(format, rounding, checked_seed(seed), byte_order, values.shape)
    for piece in [(...,)] if are_floats(values) else pieces(values.shape[:-1]):
        packer.pack(device, floats(values[piece]), texels[piece].reshape(-1))
    warn(packer.finish())
    return texels


def checked_seed(seed: int | None) -> int | None:
    if seed is not None and not 0 <= seed < 2**32:
        raise ValueError(f"seed must be from 0 to 2**32 - 1, not {seed}")
    return seed


def unpack(
    texels: ArrayLike,
    format: str = "e4m11",
    *,
    byte_order: ByteOrder = "rgba",
    scalar_first: bool = False,
    device: str = "auto",
) -> NDArray[np.float32]:
    """Turns RGBA bytes of shape (..., 4) back into float32 (..., 2), or codes into directions."""
    given = real(texels, "texels")
    numbers, size = _native.direction(format, scalar_first) or (2, 4)
    check_width(given, "texels", size)
    if given.dtype.kind == "f":
        raise TypeError(f"texels must hold bytes, not {given.dtype}")
    if given.dtype != np.uint8 and not 0 <= given.min(initial=0) <= given.max(initial=0) <= 255:
        raise ValueError("texels must be from 0 to 255")
    pairs = np.empty((*given.shape[:-1], numbers), np.float32)
    for piece in [(...,)] if is_ready(given, np.uint8) else pieces(given.shape[:-1]):
        codes, values = flat(given[piece], np.uint8), pairs[piece].reshape(-1)
        _native.unpack(device, format, byte_order, scalar_first, codes, values)
    return pairs
