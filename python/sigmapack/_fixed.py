"""Normalization and length in fixed point."""

from __future__ import annotations

from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from ._arrays import Array, Columns, flat, is_ready, pieces, real, table
from ._native import VectorPlan


def normalize(
    vectors: ArrayLike,
    speed: ArrayLike = 1.0,
    *,
    method: Literal["nearest", "truncate", "sgdk"] = "nearest",
    bits: Literal[16, 32] = 16,
    frac_bits: int | None = None,
    columns: Columns = None,
    device: str = "auto",
) -> Array:
    """Scales vectors of shape (..., 2) or (..., 3) to a length of `speed`, to the same bits on
    every device.

    Integer vectors are raw and give integers of so many `bits`. Floats are real units, with
    `frac_bits` bits after the point (6, or 16 in 32 bits), and give float32, or float64 in 32 bits.
    A real result is the exact direction of the numbers given, rounded once. One `speed` is always
    in real units. An array of speeds is raw if it holds integers, and is broadcast over them.

    "nearest" rounds each component, so about half of all results are a little longer than `speed`:
    by up to 1.4% for a speed of 1 in 3D. "truncate" never overshoots.

    >>> normalize([300, -400], speed=5)
    array([ 192, -256], dtype=int16)
    """
    (given, names), speeds = table(vectors, "vectors", columns), real(speed, "speed")
    is_raw, shared = given.dtype.kind != "f", float(speeds) if speeds.ndim == 0 else None
    work = (method, shared, speeds.dtype.kind != "f")
    plan = VectorPlan(given.shape, names, is_raw, (bits, frac_bits), work)
    result = np.empty(given.shape, f"i{bits // 8}" if is_raw else f"f{bits // 4}")
    each = np.broadcast_to(speeds, given.shape[:-1]) if shared is None else None
    return _run(plan, device, given, each, result)


def length(
    vectors: ArrayLike,
    *,
    bits: Literal[16, 32] = 16,
    frac_bits: int | None = None,
    columns: Columns = None,
    device: str = "auto",
) -> Array:
    """The correctly rounded lengths of vectors, which are read as `normalize` reads them.

    Raw lengths are unsigned, so that they always fit.

    >>> length([[3 << 16, 4 << 16]], bits=32)
    array([327680], dtype=uint32)
    """
    given, names = table(vectors, "vectors", columns)
    is_raw = given.dtype.kind != "f"
    plan = VectorPlan(given.shape, names, is_raw, (bits, frac_bits), None)
    result = np.empty(given.shape[:-1], f"u{bits // 8}" if is_raw else f"f{bits // 4}")
    return _run(plan, device, given, None, result)


def _run(
    plan: VectorPlan, device: str, vectors: Array, speeds: Array | None, result: Array
) -> Array:
    inputs, raw = [vectors] if speeds is None else [vectors, speeds], f"i{result.itemsize}"
    if result.dtype.kind != "f" and all(is_ready(array, raw) for array in inputs):
        *reads, write = (array.reshape(-1).view(np.uint8) for array in [*inputs, result])
        plan.run_raw(device, reads, write)
        return result
    first = 0
    for piece in pieces(vectors.shape[:-1]):
        numbers = flat(vectors[piece], np.float64)
        each = None if speeds is None else flat(speeds[piece], np.float64)
        result[piece].reshape(-1).view(np.uint8)[:] = plan.run(device, first, numbers, each)
        first += len(numbers) // vectors.shape[-1]
    return result
