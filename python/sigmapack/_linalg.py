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
    """The singular value decomposition, as `numpy.linalg.svd`: S descends and is not negative.

    With `signed`, U and Vh are rotations, and the last value has the determinant's sign. The
    "jacobi" method, for 3x3, is slower and less accurate but gives the same bits on every CPU.

    >>> svd([[0, 2], [4, 0]], signed=True).S
    array([ 4., -2.], dtype=float32)
    """
    if method not in ("direct", "jacobi"):
        raise ValueError(f"method must be 'direct' or 'jacobi', not {method!r}")
    a = _matrices(a)
    result = SVDResult(np.empty_like(a), _vectors_like(a), np.empty_like(a))
    run(Kernel.matrix(method, a.shape[-1], signed), device, [a], result)
    return result


def svdvals(a: ArrayLike, *, signed: bool = False, device: str = "auto") -> Floats:
    """The S of `svd` alone, at a lower cost, as `numpy.linalg.svdvals`."""
    a = _matrices(a)
    values = _vectors_like(a)
    run(Kernel.matrix("values", a.shape[-1], signed), device, [a], [values])
    return values


def polar(a: ArrayLike, *, signed: bool = False, device: str = "auto") -> PolarResult:
    """As `scipy.linalg.polar`: u is orthogonal and p positive semidefinite.

    With `signed`, u is the closest rotation even to a mirrored matrix, and p may be indefinite.
    """
    a = _matrices(a)
    result = PolarResult(np.empty_like(a), np.empty_like(a))
    run(Kernel.matrix("polar", a.shape[-1], signed), device, [a], result)
    return result


def eigh(a: ArrayLike, UPLO: Literal["L", "U"] = "L", *, device: str = "auto") -> EighResult:
    """As `numpy.linalg.eigh`: values ascend, and vectors are the columns of a rotation.

    `UPLO` says whether the lower or the upper triangle is read.
    """
    if UPLO not in ("L", "U"):
        raise ValueError(f"UPLO must be 'L' or 'U', not {UPLO!r}")
    a = _matrices(a)
    if UPLO == "U":
        a = np.ascontiguousarray(a.swapaxes(-1, -2))
    result = EighResult(_vectors_like(a), np.empty_like(a))
    run(Kernel.matrix("eigh", a.shape[-1]), device, [a], result)
    return result


def pinv(a: ArrayLike, rcond: float = DEFAULT_RCOND, *, device: str = "auto") -> Floats:
    """As `numpy.linalg.pinv`: values up to `rcond` times the largest count as zero.

    The default, 1e-6, is just above float32's rounding.
    """
    a = _matrices(a)
    inverse = np.empty_like(a)
    run(Kernel.matrix("pinv", a.shape[-1], rcond=rcond), device, [a], [inverse])
    return inverse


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


def _vectors_like(a: Floats) -> Floats:
    return np.empty(a.shape[:-1], np.float32)
