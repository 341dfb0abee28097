"""Functions of symmetric matrices, which act on their eigenvalues.

A matrix that is not symmetric beyond rounding is refused, unless `triangle` names the half to read.
With `packed`, each tensor is a row of six numbers in that order, or three in 2D, and so is each
result. A matrix for which the function is not defined gives NaN, and a LossWarning. The other
keywords are those of `sigmapack`.
"""

from typing import TYPE_CHECKING, Literal, TypedDict

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from ._apply import Choices, Out, apply, outputs_for
from ._arrays import Array, Columns
from ._call import Shape, prepare

if TYPE_CHECKING:
    from typing import Unpack

__all__ = ["clamp", "expm", "inv_sqrtm", "logm", "sqrtm"]


class _Keywords(TypedDict, total=False):
    packed: str | None
    triangle: Literal["lower", "upper"] | None
    shape: Shape
    columns: Columns
    dtype: DTypeLike | None
    device: str
    out: Out


def sqrtm(a: ArrayLike, **keywords: "Unpack[_Keywords]") -> Array:
    """The square root. An eigenvalue that is negative by rounding alone counts as zero."""
    return _run("sqrtm", a, None, None, **keywords)


def inv_sqrtm(a: ArrayLike, **keywords: "Unpack[_Keywords]") -> Array:
    """The inverse of the square root. Every eigenvalue must be positive."""
    return _run("inv_sqrtm", a, None, None, **keywords)


def logm(a: ArrayLike, **keywords: "Unpack[_Keywords]") -> Array:
    """The logarithm. Every eigenvalue must be positive."""
    return _run("logm", a, None, None, **keywords)


def expm(a: ArrayLike, **keywords: "Unpack[_Keywords]") -> Array:
    """The exponential."""
    return _run("expm", a, None, None, **keywords)


def clamp(
    a: ArrayLike,
    min: float | None = None,
    max: float | None = None,
    **keywords: "Unpack[_Keywords]",
) -> Array:
    """The matrix with its eigenvalues held between `min` and `max`."""
    return _run("clamp", a, min, max, **keywords)


def _run(
    name: str,
    a: ArrayLike,
    low: float | None,
    high: float | None,
    *,
    packed: str | None = None,
    triangle: str | None = None,
    shape: Shape = None,
    columns: Columns = None,
    dtype: DTypeLike | None = None,
    device: str = "auto",
    out: Out = None,
) -> Array:
    if triangle not in (None, "lower", "upper") or (triangle and packed):
        raise ValueError("triangle must be 'lower' or 'upper', and is not for packed tensors")
    low, high = (None if limit is None else float(limit) for limit in (low, high))
    choices = Choices(name, device, min=low, max=high, packed=packed)
    op, items = prepare(choices, a, shape, columns, dtype, out)
    if triangle:
        lower = np.tri(items.shape[-1], dtype=bool)
        items = np.where(lower if triangle == "lower" else lower.T, items, items.swapaxes(-1, -2))
    outputs = outputs_for(op, out)
    apply(op, [items], outputs, out is not None)
    return outputs[0]
