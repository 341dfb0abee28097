"""sigmapack's matrix functions on PyTorch's tensors, with finite gradients at equal values.

Each takes (..., 3, 3) or (..., 2, 2), and gives tensors of the input's dtype on the input's device.
The work is done on the CPU, so a tensor on another device is copied there and back. Backward,
`jvp`, `vmap`, autocast and `torch.compile` all work. The older `vectorize=True` and
`is_grads_batched=True` raise an error, so use `torch.func.jacrev`. In compiled forward mode, `svd`
and `eigh` cannot see the loss, and raise their error at any tie.

Rotations, `decompose`, `polar`, `det` and the inverses have derivatives of every order, and `fit`
has them in reverse mode. `svdvals` and `eigvalsh` have a second where their values are apart. The
others raise an error if asked for a second.
"""

from typing import Literal, NamedTuple

from torch import Tensor

from . import sym
from ._autograd import apply, factors
from ._kernels import Call
from ._maps import clamp_singular_values, map_singular_values
from ._packed import as_matrices
from ._points import fit
from ._transforms import closest_quat, closest_rotation, decompose

__all__ = [
    "clamp_singular_values",
    "closest_quat",
    "closest_rotation",
    "decompose",
    "det",
    "eigh",
    "eigvalsh",
    "fit",
    "inv",
    "log_strain",
    "map_singular_values",
    "pinv",
    "polar",
    "svd",
    "svdvals",
    "sym",
]

Ties = Literal["raise", "ignore"]


class SVDResult(NamedTuple):
    U: Tensor
    S: Tensor
    Vh: Tensor


class EighResult(NamedTuple):
    eigenvalues: Tensor
    eigenvectors: Tensor


class PolarResult(NamedTuple):
    u: Tensor
    p: Tensor


def svd(a: Tensor, *, signed: bool = False, ties: Ties = "raise") -> SVDResult:
    """As `torch.linalg.svd`. With `signed`, U and Vh are rotations.

    At equal values, the gradient is right for a loss on the values alone, or on U @ Vh. One that
    uses both the values and the vectors raises an error there, unless `ties` is "ignore". To
    rebuild a matrix from the factors, use `map_singular_values` instead.
    """
    return SVDResult(*factors("svd", a, signed, ties))


def svdvals(a: Tensor, *, signed: bool = False) -> Tensor:
    """The singular values alone. With `signed`, the last has the determinant's sign."""
    return apply(Call("singular_values", signed), a)[0]


def eigh(
    a: Tensor, UPLO: Literal["L", "U"] = "L", *, packed: str | None = None, ties: Ties = "raise"
) -> EighResult:
    """As `torch.linalg.eigh`: one triangle is read, and the gradient is symmetric.

    With `packed`, each tensor is a row of numbers in that order. `ties` is as for `svd`.
    """
    return EighResult(*factors("eigh", _lower(as_matrices(a, packed), UPLO), False, ties))


def eigvalsh(a: Tensor, UPLO: Literal["L", "U"] = "L", *, packed: str | None = None) -> Tensor:
    """The eigenvalues alone, ascending."""
    return apply(Call("eigvalsh"), _lower(as_matrices(a, packed), UPLO))[0]


def polar(
    a: Tensor, side: Literal["right", "left"] = "right", *, signed: bool = False
) -> PolarResult:
    """a = u @ p, or p @ u from the "left". With `signed`, u is the closest rotation."""
    u, p = apply(Call("polar", signed), _on_the_right(a, side))
    return PolarResult(_on_the_right(u, side), p)


def det(a: Tensor) -> Tensor:
    """The determinant."""
    return apply(Call("det"), a)[0]


def inv(a: Tensor) -> Tensor:
    """The inverse, or NaN for a matrix that is singular to within its rounding."""
    return apply(Call("inv"), a)[0]


def pinv(a: Tensor, rcond: float | None = None) -> Tensor:
    """As `sigmapack.pinv`. Its derivative is that among the matrices of one rank."""
    return apply(Call("pinv", False, None if rcond is None else float(rcond)), a)[0]


def log_strain(
    f: Tensor, side: Literal["right", "left"] = "right", displacement: bool = False
) -> Tensor:
    """The logarithmic strain of deformation gradients, or with `displacement`, of those less I."""
    name = "log_strain_of_displacement" if displacement else "log_strain"
    return apply(Call(name), _on_the_right(f, side))[0]


def _lower(a: Tensor, triangle: str) -> Tensor:
    if triangle not in ("L", "U"):
        raise ValueError(f"UPLO must be 'L' or 'U', not {triangle!r}")
    return a if triangle == "L" else a.mT


def _on_the_right(a: Tensor, side: str) -> Tensor:
    if side not in ("right", "left"):
        raise ValueError(f"side must be 'right' or 'left', not {side!r}")
    return a if side == "right" else a.mT
