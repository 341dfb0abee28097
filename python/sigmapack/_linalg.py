"""Decompositions, with NumPy's and SciPy's shapes, order and conventions."""

from __future__ import annotations

from functools import lru_cache
from typing import Literal, NamedTuple

from numpy.typing import ArrayLike, DTypeLike

from ._apply import Choices, Out, apply, outputs_for
from ._arrays import Array, Columns
from ._call import Method, Shape, call, number, prepare


class SVDResult(NamedTuple):
    """a = U @ diag(S) @ Vh"""

    U: Array
    S: Array
    Vh: Array


class PolarResult(NamedTuple):
    """a = u @ p, or p @ u from the left."""

    u: Array
    p: Array


class EighResult(NamedTuple):
    """a @ eigenvectors = eigenvectors @ diag(eigenvalues)"""

    eigenvalues: Array
    eigenvectors: Array


def svd(
    a: ArrayLike,
    *,
    signed: bool = False,
    method: Literal["direct", "reproducible", "jacobi"] = "direct",
    shape: Shape = None,
    columns: Columns = None,
    dtype: DTypeLike | None = None,
    device: str = "auto",
    out: Out = None,
) -> SVDResult:
    """The singular value decomposition, in NumPy's convention: S descends and is not negative.

    With `signed`, U and Vh are rotations, and the last value has the determinant's sign. The
    "jacobi" method, for 3x3, is slower and less accurate than the other two.

    >>> svd([[0, 2], [4, 0]], signed=True).S
    array([ 4., -2.])
    """
    choices = _signed("svd", device, method, bool(signed))
    return SVDResult._make(call(choices, a, shape, columns, dtype, out))


def svdvals(
    a: ArrayLike,
    *,
    signed: bool = False,
    shape: Shape = None,
    columns: Columns = None,
    dtype: DTypeLike | None = None,
    device: str = "auto",
    out: Out = None,
) -> Array:
    """The S of `svd` alone, at a lower cost."""
    choices = Choices("singular_values", device, (("signed", bool(signed)),))
    return call(choices, a, shape, columns, dtype, out)[0]


def polar(
    a: ArrayLike,
    side: Literal["right", "left"] = "right",
    *,
    signed: bool = False,
    method: Method = "direct",
    shape: Shape = None,
    columns: Columns = None,
    dtype: DTypeLike | None = None,
    device: str = "auto",
    out: Out = None,
) -> PolarResult:
    """In SciPy's convention: u is orthogonal and p positive semidefinite.

    On the "right" a = u @ p, and on the "left" a = p @ u. With `signed`, u is the closest rotation
    even to a mirrored matrix, and p may be indefinite.
    """
    if side not in ("right", "left"):
        raise ValueError(f"side must be 'right' or 'left', not {side!r}")
    choices = _signed("polar", device, method, bool(signed))
    if side == "right":
        return PolarResult._make(call(choices, a, shape, columns, dtype, out))
    op, items = prepare(choices, a, shape, columns, dtype, out)
    u, p = outputs_for(op, out)
    apply(op, [items.swapaxes(-1, -2)], [u.swapaxes(-1, -2), p], out is not None)
    return PolarResult(u, p)


def eigh(
    a: ArrayLike,
    UPLO: Literal["L", "U"] | None = None,
    *,
    triangle: Literal["lower", "upper"] | None = None,
    packed: str | None = None,
    method: Method = "direct",
    shape: Shape = None,
    columns: Columns = None,
    dtype: DTypeLike | None = None,
    device: str = "auto",
    out: Out = None,
) -> EighResult:
    """In NumPy's convention: values ascend, and vectors are the columns of a rotation.

    A matrix that is not symmetric beyond rounding is refused, unless `UPLO` or `triangle` names the
    half to read. With `packed`, each tensor is a row of six numbers, or three in 2D, in that order.

    >>> eigh([5, 4, 0, 5, 0, 0], packed="xx,xy,xz,yy,yz,zz").eigenvalues.round(5) + 0
    array([0., 1., 9.])
    """
    choices = Choices("eigh", device, (("method", method),), packed, _half(UPLO, triangle, packed))
    return EighResult(*call(choices, a, shape, columns, dtype, out))


def eigvalsh(
    a: ArrayLike,
    UPLO: Literal["L", "U"] | None = None,
    *,
    triangle: Literal["lower", "upper"] | None = None,
    packed: str | None = None,
    shape: Shape = None,
    columns: Columns = None,
    dtype: DTypeLike | None = None,
    device: str = "auto",
    out: Out = None,
) -> Array:
    """The eigenvalues of `eigh` alone, at a lower cost."""
    choices = Choices("eigvalsh", device, (), packed, _half(UPLO, triangle, packed))
    return call(choices, a, shape, columns, dtype, out)[0]


def pinv(
    a: ArrayLike,
    rcond: float | None = None,
    *,
    method: Method = "direct",
    shape: Shape = None,
    columns: Columns = None,
    dtype: DTypeLike | None = None,
    device: str = "auto",
    out: Out = None,
) -> Array:
    """The inverse of a matrix that clearly has one, however its rows and columns are scaled, and
    the pseudo-inverse of any other.

    With `rcond`, it is NumPy's: singular values up to `rcond` times the largest count as zero.

    >>> pinv([[1, 0, 1920], [0, 1, 1080], [0, 0, 1]])[:, 2]
    array([-1.92e+03, -1.08e+03,  1.00e+00])
    """
    choices = Choices("pinv", device, (("method", method), ("rcond", number(rcond))))
    return call(choices, a, shape, columns, dtype, out)[0]


@lru_cache(maxsize=64)
def _signed(name: str, device: str, method: str, signed: bool) -> Choices:
    return Choices(name, device, (("method", method), ("signed", signed)))


def _half(letter: str | None, triangle: str | None, packed: str | None) -> str | None:
    """The one that is named, in NumPy's way or in the command's. A packed tensor has only one."""
    if letter not in (None, "L", "U"):
        raise ValueError(f"UPLO must be 'L' or 'U', not {letter!r}")
    named = {None: triangle, "L": "lower", "U": "upper"}[letter]
    if named not in (None, "lower", "upper") or triangle not in (None, named):
        raise ValueError("triangle must be 'lower' or 'upper', and agree with any UPLO")
    return None if packed else named
