"""`sigmapack.sym` on tensors. Each gradient is finite and right at equal eigenvalues.

A matrix that is not symmetric beyond rounding is refused. One for which the function is not defined
gives NaN. With `packed`, each tensor and each result is a row of numbers in that order.
"""

from torch import Tensor

from . import _maps
from ._autograd import apply
from ._kernels import Call
from ._packed import as_matrices, as_rows

__all__ = ["clamp", "expm", "inv_sqrtm", "logm", "map_eigenvalues", "sqrtm"]


def sqrtm(a: Tensor, *, packed: str | None = None) -> Tensor:
    """The square root."""
    return _run(Call("sqrtm"), a, packed)


def inv_sqrtm(a: Tensor, *, packed: str | None = None) -> Tensor:
    """The inverse of the square root."""
    return _run(Call("inv_sqrtm"), a, packed)


def logm(a: Tensor, *, packed: str | None = None) -> Tensor:
    """The logarithm."""
    return _run(Call("logm"), a, packed)


def expm(a: Tensor, *, packed: str | None = None) -> Tensor:
    """The exponential."""
    return _run(Call("expm"), a, packed)


def clamp(
    a: Tensor, min: _maps.Limit = None, max: _maps.Limit = None, *, packed: str | None = None
) -> Tensor:
    """The matrix with its eigenvalues held between `min` and `max`.

    A limit may be a tensor, with one for each matrix, and gets its gradient.
    """
    return as_rows(_maps.clamp_eigenvalues(as_matrices(a, packed), min, max), packed)


def map_eigenvalues(a: Tensor, f: _maps.Function, *, packed: str | None = None) -> Tensor:
    """V @ diag(f(w)) @ V.mT, for any function of the eigenvalues.

    `f` takes and gives (..., n), acts on each matrix's values alone, and must not depend on their
    order. Derivatives reach any tensor that it uses.
    """
    return as_rows(_maps.map_eigenvalues(as_matrices(a, packed), f), packed)


def _run(call: Call, a: Tensor, packed: str | None) -> Tensor:
    return as_rows(apply(call, as_matrices(a, packed))[0], packed)
