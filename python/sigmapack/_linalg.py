"""Decompositions, with NumPy's and SciPy's shapes, order and conventions."""

from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from ._apply import Array, Method, Out, apply, operation
from ._arrays import check_shape, real
from ._native import USUAL_ORDERS


class SVDResult(NamedTuple):
    """a = U @ diag(S) @ Vh"""

    U: Array
    S: Array
    Vh: Array


class PolarResult(NamedTuple):
    """a = u @ p"""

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
    dtype: DTypeLike = np.float32,
    device: str = "auto",
    out: Out = None,
) -> SVDResult:
    """The singular value decomposition, in NumPy's convention: S descends and is not negative.

    With `signed`, U and Vh are rotations, and the last value has the determinant's sign. The
    "jacobi" method, for 3x3, is slower and less accurate than the other two.

    >>> svd([[0, 2], [4, 0]], signed=True).S
    array([ 4., -2.], dtype=float32)
    """
    if method not in ("direct", "reproducible", "jacobi"):
        raise ValueError(f"method must be 'direct', 'reproducible' or 'jacobi', not {method!r}")
    if method == "jacobi":
        return SVDResult(*of_squares("svd/jacobi", a, dtype, device, out, signed))
    return SVDResult(*of_squares("svd/direct", a, dtype, device, out, signed, method=method))


def svdvals(
    a: ArrayLike,
    *,
    signed: bool = False,
    dtype: DTypeLike = np.float32,
    device: str = "auto",
    out: Out = None,
) -> Array:
    """The S of `svd` alone, at a lower cost."""
    return of_squares("singular-values", a, dtype, device, out, signed)[0]


def polar(
    a: ArrayLike,
    *,
    signed: bool = False,
    method: Method = "direct",
    dtype: DTypeLike = np.float32,
    device: str = "auto",
    out: Out = None,
) -> PolarResult:
    """In SciPy's convention: u is orthogonal and p positive semidefinite.

    With `signed`, u is the closest rotation even to a mirrored matrix, and p may be indefinite.
    """
    return PolarResult(*of_squares("polar", a, dtype, device, out, signed, method=method))


def eigh(
    a: ArrayLike,
    UPLO: Literal["L", "U"] = "L",
    *,
    packed: str | None = None,
    method: Method = "direct",
    dtype: DTypeLike = np.float32,
    device: str = "auto",
    out: Out = None,
) -> EighResult:
    """In NumPy's convention: values ascend, and vectors are the columns of a rotation.

    `UPLO` says whether the lower or the upper triangle is read. With `packed`, each tensor is a row
    of six numbers, or three in 2D, in the order named.

    >>> eigh([5, 4, 0, 5, 0, 0], packed="xx,xy,xz,yy,yz,zz").eigenvalues.round(5) + 0
    array([0., 1., 9.], dtype=float32)
    """
    return EighResult(*_of_symmetric("eigh", a, UPLO, packed, dtype, device, out, method))


def eigvalsh(
    a: ArrayLike,
    UPLO: Literal["L", "U"] = "L",
    *,
    packed: str | None = None,
    dtype: DTypeLike = np.float32,
    device: str = "auto",
    out: Out = None,
) -> Array:
    """The eigenvalues of `eigh` alone, at a lower cost."""
    return _of_symmetric("eigvalsh", a, UPLO, packed, dtype, device, out)[0]


def pinv(
    a: ArrayLike,
    rcond: float | None = None,
    *,
    method: Method = "direct",
    dtype: DTypeLike = np.float32,
    device: str = "auto",
    out: Out = None,
) -> Array:
    """The pseudo-inverse: values up to `rcond` times the largest count as zero.

    The default is just above rounding: 1e-6, or 2e-15 in float64. A cut gets no warning: it is the
    point.
    """
    cutoff = None if rcond is None else float(rcond)
    return of_squares("pinv", a, dtype, device, out, rcond=cutoff, method=method)[0]


def squares(a: ArrayLike, name: str = "a") -> Array:
    given = real(a, name)
    check_shape(given, name, (3, 3), (2, 2))
    return given


def of_squares(
    name: str,
    a: ArrayLike,
    dtype: DTypeLike,
    device: str,
    out: Out,
    signed: bool = False,
    rcond: float | None = None,
    method: Method = "direct",
) -> list[Array]:
    given = squares(a)
    op = operation(name, given.shape[-2:], np.dtype(dtype), signed, rcond, method=method)
    return apply(op, [given], device, out)[0]


def _of_symmetric(
    name: str,
    a: ArrayLike,
    triangle: str,
    packed: str | None,
    dtype: DTypeLike,
    device: str,
    out: Out,
    method: Method = "direct",
) -> list[Array]:
    if triangle not in ("L", "U"):
        raise ValueError(f"UPLO must be 'L' or 'U', not {triangle!r}")
    given = real(a, "a")
    if packed is not None:
        op = operation(name, given.shape[-1:], np.dtype(dtype), packed=packed, method=method)
        return apply(op, [given], device, out)[0]
    if given.shape[-1:] in ((6,), (3,)) and given.shape[-2:] != (3, 3):
        raise ValueError(
            f"a has shape {given.shape}. If each row is a symmetric tensor, name their order with "
            f"packed=, since a wrong one gives plausible nonsense. {USUAL_ORDERS}"
        )
    lower = given if triangle == "L" else squares(given).swapaxes(-1, -2)
    return of_squares(name, lower, dtype, device, out, method=method)
