"""Normalization in 16-bit fixed point."""

import operator
import warnings
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arrays import check_shape, real, run
from ._loss import LossWarning, warn
from ._native import TURN_DEGREES, Kernel, spoiled


def normalize(
    vectors: ArrayLike,
    speed: ArrayLike = 1.0,
    *,
    method: Literal["nearest", "truncate", "sgdk"] = "nearest",
    frac_bits: int = 6,
    device: str = "auto",
) -> NDArray[Any]:
    """Scales vectors of shape (..., 2) or (..., 3) to a length of `speed`, to the same bits on
    every device.

    Integer vectors are raw and give int16. Floats are real units, with `frac_bits` bits after the
    point, and give float32. One `speed` is always in real units. An array of speeds is read as the
    vectors are, raw if it holds integers, and is broadcast over them.

    Floats are rounded to fixed point first. If that zeroes or turns one, there is a LossWarning.

    >>> normalize([300, -400], speed=5)
    array([ 192, -256], dtype=int16)
    """
    frac_bits = operator.index(frac_bits)
    if frac_bits not in range(16):
        raise ValueError(f"frac_bits must be from 0 to 15, not {frac_bits}")
    one = 1 << frac_bits
    given, speeds = real(vectors, "vectors"), real(speed, "speed")
    check_shape(given, "vectors", (2,), (3,))
    inputs = [_raw(given, one, "vectors")]
    if speeds.ndim == 0:
        shared = _raw(speeds.astype(np.float64), one, "speed").item()
    else:
        shared = None
        inputs.append(_raw(np.broadcast_to(speeds, given.shape[:-1]), one, "speed"))
    result = np.empty(given.shape, np.int16)
    run(Kernel.normalize(given.shape[-1], method, shared), device, inputs, [result])

    remedy = f"The input is rounded to steps of {1 / one} first: scale it up, or raise frac_bits"
    if speeds.dtype.kind == "f":
        stopped = _spoiled(speeds[..., None], _raw(speeds, one, "speed"))[0]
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
    return result / np.float32(one)


def _spoiled(vectors: NDArray[Any], raw: NDArray[np.int16]) -> list[tuple[int, int]]:
    real = np.require(vectors, np.float64, ["C", "A"]).reshape(-1)
    return spoiled(vectors.shape[-1], real, raw.reshape(-1))


def _raw(values: NDArray[Any], one: int, name: str) -> NDArray[np.int16]:
    if values.dtype != np.int16:
        unit = one if values.dtype.kind == "f" else 1
        raw = np.rint(values.astype(np.float64) * unit)
        misfits = ~((raw >= -32768) & (raw <= 32767))
        if misfits.any():
            at = tuple(np.argwhere(misfits)[0].tolist())
            raise ValueError(
                f"{name}{list(at) or ''} is {values[at]}, which does not fit 16 bits: "
                f"the range is {-32768 / unit:.10g} to {32767 / unit:.10g}"
            )
        values = raw
    return np.ascontiguousarray(values, np.int16)
