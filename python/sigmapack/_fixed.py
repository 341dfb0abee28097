"""Normalization and length in fixed point."""

import operator
import warnings
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arrays import check_shape, real, run
from ._loss import LossWarning, warn
from ._native import TURN_DEGREES, Kernel, spoiled

REMEDY = "The input is rounded to steps of {} first: scale it up, or raise frac_bits"


def normalize(
    vectors: ArrayLike,
    speed: ArrayLike = 1.0,
    *,
    method: Literal["nearest", "truncate", "sgdk"] = "nearest",
    bits: Literal[16, 32] = 16,
    frac_bits: int | None = None,
    device: str = "auto",
) -> NDArray[Any]:
    """Scales vectors of shape (..., 2) or (..., 3) to a length of `speed`, to the same bits on
    every device.

    Integer vectors are raw and give integers of so many `bits`. Floats are real units, with
    `frac_bits` bits after the point (6, or 16 in 32 bits), and give float32, or float64 in 32 bits.
    One `speed` is always in real units. An array of speeds is read as the vectors are, raw if it
    holds integers, and is broadcast over them.

    Floats are rounded to fixed point first. If that zeroes or turns one, there is a LossWarning.

    >>> normalize([300, -400], speed=5)
    array([ 192, -256], dtype=int16)
    """
    one = _one(bits, frac_bits)
    given, speeds = real(vectors, "vectors"), real(speed, "speed")
    check_shape(given, "vectors", (2,), (3,))
    inputs = [_raw(given, bits, one, "vectors")]
    if speeds.ndim == 0:
        shared = _raw(speeds.astype(np.float64), bits, one, "speed").item()
    else:
        shared = None
        inputs.append(_raw(np.broadcast_to(speeds, given.shape[:-1]), bits, one, "speed"))
    result = np.empty(given.shape, f"i{bits // 8}")
    run(Kernel.normalize(given.shape[-1], bits, method, shared), device, inputs, [result])

    remedy = REMEDY.format(1 / one)
    if speeds.dtype.kind == "f":
        stopped = _spoiled(speeds[..., None], _raw(speeds, bits, one, "speed"))[0]
        warn(stopped, speeds.shape, "speeds rounded to zero", remedy)
    if given.dtype.kind != "f":
        return result
    zeroed, turned = _spoiled(given, inputs[0])
    warn(zeroed, given.shape[:-1], "vectors rounded to zero", remedy)
    warn(turned, given.shape[:-1], f"vectors turned by over {TURN_DEGREES:g} degrees", remedy)
    if shared is None and speeds.dtype.kind != "f" and one > 1:
        warnings.warn(
            "the vectors are in real units, but the speeds are integers, which are raw: "
            f"{one} means 1. If they are in real units too, pass floats",
            LossWarning,
            stacklevel=2,
        )
    return _real(result, one)


def length(
    vectors: ArrayLike,
    *,
    bits: Literal[16, 32] = 16,
    frac_bits: int | None = None,
    device: str = "auto",
) -> NDArray[Any]:
    """The correctly rounded lengths of vectors, which are read as `normalize` reads them.

    Raw lengths are unsigned, so that they always fit.

    >>> length([[3 << 16, 4 << 16]], bits=32)
    array([327680], dtype=uint32)
    """
    one, given = _one(bits, frac_bits), real(vectors, "vectors")
    check_shape(given, "vectors", (2,), (3,))
    raw, result = _raw(given, bits, one, "vectors"), np.empty(given.shape[:-1], f"u{bits // 8}")
    run(Kernel.length(given.shape[-1], bits), device, [raw], [result])
    if given.dtype.kind != "f":
        return result
    warn(_spoiled(given, raw)[0], result.shape, "vectors rounded to zero", REMEDY.format(1 / one))
    return _real(result, one)


def _one(bits: int, frac_bits: int | None) -> int:
    if operator.index(bits) not in (16, 32):
        raise ValueError(f"bits must be 16 or 32, not {bits}")
    shift = {16: 6, 32: 16}[bits] if frac_bits is None else operator.index(frac_bits)
    if shift not in range(bits):
        raise ValueError(f"frac_bits must be from 0 to {bits - 1}, not {shift}")
    return 1 << shift


def _real(raw: NDArray[Any], one: int) -> NDArray[Any]:
    """In floats of twice the width, which hold every value."""
    floats = raw.astype(f"f{2 * raw.itemsize}")
    floats /= one
    return floats


def _spoiled(vectors: NDArray[Any], raw: NDArray[Any]) -> list[tuple[int, int]]:
    real = np.require(vectors, np.float64, ["C", "A"]).reshape(-1)
    return spoiled(vectors.shape[-1], real, raw.astype(np.int32, copy=False).reshape(-1))


def _raw(values: NDArray[Any], bits: int, one: int, name: str) -> NDArray[Any]:
    limits = np.iinfo(f"i{bits // 8}")
    if values.dtype != limits.dtype:
        unit = one if values.dtype.kind == "f" else 1
        raw = np.rint(values.astype(np.float64) * unit)
        misfits = ~((raw >= limits.min) & (raw <= limits.max))
        if misfits.any():
            at = tuple(np.argwhere(misfits)[0].tolist())
            raise ValueError(
                f"{name}{list(at) or ''} is {values[at]}, which does not fit {bits} bits: "
                f"the range is {limits.min / unit:.10g} to {limits.max / unit:.10g}"
            )
        values = raw
    return np.ascontiguousarray(values, limits.dtype)
