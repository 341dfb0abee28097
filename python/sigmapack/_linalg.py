"""Decompositions, with NumPy's and SciPy's shapes, order and conventions."""

from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ._arrays import Floats, check_shape, float32, real, run
from ._native import DEFAULT_RCOND, Kernel


class SVDResult(NamedTuple):
    """a = U @ diag(S) @ Vh"""

    U: Floats
    S: Floats
    Vh: Floats


class PolarResult(NamedTuple):
    """a = u @ p"""

    u: Floats
    p: Floats


class EighResult(NamedTuple):
    """a @ eigenvectors = eigenvectors @ diag(eigenvalues)"""

    eigenvalues: Floats
    eigenvectors: Floats


def svd(
    a: ArrayLike,
    *,
    signed: bool = False,
    method: Literal["direct", "jacobi"] = "direct",
    device: str = "auto",
) -> SVDResult:
    """The singular value decomposition, in NumPy's convention: S descends and is not negative.

    With `signed`, U and Vh are rotations, and the last value has the determinant's sign. The
    "jacobi" method, for 3x3, is slower and less accurate but gives the same bits on every CPU.

    >>> svd([[0, 2], [4, 0]], signed=True).S
    array([ 4., -2.], dtype=float32)
    """
    if method not in ("direct", "jacobi"):
        raise ValueError(f"method must be 'direct' or 'jacobi', not {method!r}")
    return SVDResult(*_apply(f"svd/{method}", _matrices(a), device, signed))


def svdvals(a: ArrayLike, *, signed: bool = False, device: str = "auto") -> Floats:
    """The S of `svd` alone, at a lower cost."""
    return _apply("singular-values", _matrices(a), device, signed)[0]


def polar(a: ArrayLike, *, signed: bool = False, device: str = "auto") -> PolarResult:
    """In SciPy's convention: u is orthogonal and p positive semidefinite.

    With `signed`, u is the closest rotation even to a mirrored matrix, and p may be indefinite.
    """
    return PolarResult(*_apply("polar", _matrices(a), device, signed))


def eigh(a: ArrayLike, UPLO: Literal["L", "U"] = "L", *, device: str = "auto") -> EighResult:
    """In NumPy's convention: values ascend, and vectors are the columns of a rotation.

    `UPLO` says whether the lower or the upper triangle is read.
    """
    if UPLO not in ("L", "U"):
        raise ValueError(f"UPLO must be 'L' or 'U', not {UPLO!r}")
    given = real(a, "a")
    check_shape(given, "a", (3, 3), (2, 2))
    lower = given if UPLO == "L" else given.swapaxes(-1, -2)
    # Whatever is in the unread triangle must not matter. Only finite float32 is sure not to.
    if lower.dtype != np.float32 or not np.isfinite(lower).all():
        lower = np.tril(lower)
    return EighResult(*_apply("eigh", _matrices(lower), device))


def pinv(a: ArrayLike, rcond: float = DEFAULT_RCOND, *, device: str = "auto") -> Floats:
    """The pseudo-inverse: values up to `rcond` times the largest count as zero.

    The default, 1e-6, is just above float32's rounding. A cut gets no warning: it is the point.
    """
    return _apply("pinv", _matrices(a), device, rcond=rcond)[0]


def _apply(
    name: str, a: Floats, device: str, signed: bool = False, rcond: float = DEFAULT_RCOND
) -> list[Floats]:
    """The outputs of the catalogue's operation of that name."""
    kernel = Kernel.matrix(name, a.shape[-1], signed, rcond)
    outputs = [np.empty((*a.shape[:-2], *item), np.float32) for item in kernel.output_shapes()]
    run(kernel, device, [a], outputs)
    return outputs


def _matrices(a: ArrayLike) -> Floats:
    given = real(a, "a")
    check_shape(given, "a", (3, 3), (2, 2))
    narrow = float32(given, "a")
    # One tiny entry is below its neighbours' rounding, but a whole matrix of them would be lost.
    if given.dtype.kind == "f" and given.itemsize > 4:
        tiny = np.finfo(np.float32).tiny
        largest = np.abs(given[np.abs(narrow[..., 0, 0]) < tiny]).max(axis=(-2, -1), initial=0)
        if np.any((largest > 0) & (largest < tiny)):
            raise ValueError("a has a matrix all below 1.2e-38, which float32 cannot hold")
    return narrow
