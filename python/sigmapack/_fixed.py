"""Normalization, length and steering in fixed point."""

from __future__ import annotations

from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from ._arrays import Array, Columns, flat, floats, is_ready, pieces, real, table
from ._native import VectorPlan, check_same_order, check_vectors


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
    given, names = table(vectors, "vectors", columns)
    is_raw, (pace, each) = given.dtype.kind != "f", _speeds(speed, given.shape)
    plan = VectorPlan(given.shape, names, is_raw, (bits, frac_bits), method, speed=pace)
    return _run(plan, device, [given, None, each], _like(given, bits))


def move_toward(
    position: ArrayLike,
    target: ArrayLike,
    speed: ArrayLike,
    bits: Literal[16, 32] = 16,
    *,
    frac_bits: int | None = None,
    columns: Columns = None,
    device: str = "auto",
    out: Array | None = None,
) -> Array:
    """Moves positions of shape (..., 2) or (..., 3) toward their targets, which are broadcast.

    A position lands exactly on a target that is no farther than `speed`, and otherwise takes the
    correctly rounded step. Nothing overflows. A negative speed flees, and saturates. Numbers are
    read as `normalize` reads them, but real ones are first rounded to fixed point. `out` may be
    the positions themselves.

    >>> move_toward([[0.0, 0.0], [29.0, 39.0]], [30.0, 40.0], speed=5).tolist()
    [[3.0, 4.0], [30.0, 40.0]]
    """
    starts, names = table(position, "position", columns)
    goals, goal_names = table(target, "target", columns)
    check_same_order("target", names, goal_names)
    check_vectors("target", goals.shape, goal_names)
    if starts.shape[-1:] != goals.shape[-1:]:
        raise ValueError(f"position has shape {starts.shape}, but target has {goals.shape}")
    if starts.shape != goals.shape:
        starts, goals = np.broadcast_arrays(starts, goals)
    is_raw, (pace, each) = starts.dtype.kind != "f", _speeds(speed, starts.shape)
    units, goals_are_raw = (bits, frac_bits), goals.dtype.kind != "f"
    plan = VectorPlan(starts.shape, names, is_raw, units, None, goals_are_raw, pace)
    result = _like(starts, bits)
    if out is not None and (out.shape != result.shape or not np.can_cast(result.dtype, out.dtype)):
        raise ValueError(f"out must have shape {result.shape}, and hold every {result.dtype}")
    _run(plan, device, [starts, goals, each], result)
    if out is None:
        return result
    out[...] = result
    return out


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
    plan = VectorPlan(given.shape, names, is_raw, (bits, frac_bits))
    result = np.empty(given.shape[:-1], f"u{bits // 8}" if is_raw else f"f{bits // 4}")
    return _run(plan, device, [given, None, None], result)


def _speeds(
    speed: ArrayLike, shape: tuple[int, ...]
) -> tuple[tuple[float | None, bool], Array | None]:
    """As a plan takes them, and any array of one for each vector."""
    speeds = real(speed, "speed")
    if speeds.ndim == 0:
        return (float(speeds), False), None
    return (None, speeds.dtype.kind != "f"), np.broadcast_to(speeds, shape[:-1])


def _like(vectors: Array, bits: int) -> Array:
    return np.empty(
        vectors.shape, f"f{bits // 4}" if vectors.dtype.kind == "f" else f"i{bits // 8}"
    )


def _run(plan: VectorPlan, device: str, given: list[Array | None], result: Array) -> Array:
    """On vectors, any targets and any speeds."""
    inputs, raw = [array for array in given if array is not None], f"i{result.itemsize}"
    is_raw = result.dtype.kind != "f" and all(array.dtype == raw for array in inputs)
    is_whole, first = is_raw and all(is_ready(array, raw) for array in inputs), 0
    for piece in [(...,)] if is_whole else pieces(inputs[0].shape[:-1]):
        results = result[piece].reshape(-1).view(np.uint8)
        if is_raw:
            plan.run_raw(device, [flat(a[piece], raw).view(np.uint8) for a in inputs], results)
            continue
        vectors = floats(inputs[0][piece])
        targets = None if given[1] is None else floats(given[1][piece])
        speeds = None if given[2] is None else flat(given[2][piece], np.float64)
        plan.run(device, first, vectors, targets, speeds, results)
        first += len(vectors) // inputs[0].shape[-1]
    return result
