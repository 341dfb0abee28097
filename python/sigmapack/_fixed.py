"""Normalization in 16-bit fixed point."""

from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arrays import check_shape, real, run
from ._native import Kernel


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

    >>> normalize([300, -400], speed=5)
    array([ 192, -256], dtype=int16)
    """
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
    return result / np.float32(one) if given.dtype.kind == "f" else result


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
