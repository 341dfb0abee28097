"""Determinants, inverses and strains."""

from __future__ import annotations

from typing import Literal

from numpy.typing import ArrayLike, DTypeLike

from ._apply import Choices, Out
from ._arrays import Array, Columns
from ._call import Shape, call


def det(
    a: ArrayLike,
    *,
    shape: Shape = None,
    columns: Columns = None,
    dtype: DTypeLike | None = None,
    device: str = "auto",
    out: Out = None,
) -> Array:
    """The determinant, which keeps its digits however the rows and columns are scaled.

    >>> det([[[1, 2], [3, 4]]])
    array([-2.])
    """
    return call(Choices("det", device), a, shape, columns, dtype, out)[0]


def inv(
    a: ArrayLike,
    *,
    shape: Shape = None,
    columns: Columns = None,
    dtype: DTypeLike | None = None,
    device: str = "auto",
    out: Out = None,
) -> Array:
    """The inverse. A matrix that is singular to within its rounding gives NaN and a LossWarning."""
    return call(Choices("inv", device), a, shape, columns, dtype, out)[0]


def log_strain(
    f: ArrayLike,
    side: Literal["right", "left"] = "right",
    displacement: bool = False,
    *,
    shape: Shape = None,
    columns: Columns = None,
    dtype: DTypeLike | None = None,
    device: str = "auto",
    out: Out = None,
) -> Array:
    """The logarithmic (Hencky) strain of deformation gradients.

    It is half the logarithm of f.T @ f on the "right", and of f @ f.T on the "left". With
    `displacement`, `f` is the gradient less the identity, so that a small strain keeps its digits
    while every entry is below 1/16.
    """
    name = "log_strain_of_displacement" if displacement else "log_strain"
    return call(Choices(name, device, (("side", side),)), f, shape, columns, dtype, out)[0]
