"""`sigmapack.sym` on tensors. Each gradient is finite and right at equal eigenvalues.

A matrix that is not symmetric beyond rounding is refused. One for which the function is not defined
gives NaN. With `packed`, each tensor and each result is a row of numbers in that order.
"""

import torch
from torch import Tensor
from torch.autograd.forward_ad import unpack_dual

from ._autograd import apply
from ._kernels import Call
from ._packed import as_matrices, as_rows

__all__ = ["clamp", "expm", "inv_sqrtm", "logm", "sqrtm"]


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
    a: Tensor, min: float | None = None, max: float | None = None, *, packed: str | None = None
) -> Tensor:
    """The matrix with its eigenvalues held between `min` and `max`, which get no gradient."""
    return _run(Call("clamp", False, _constant(min), _constant(max)), a, packed)


def _run(call: Call, a: Tensor, packed: str | None) -> Tensor:
    return as_rows(apply(call, as_matrices(a, packed))[0], packed)


def _constant(limit: float | Tensor | None) -> float | None:
    if isinstance(limit, Tensor):
        is_moving = torch._C._functorch.is_functorch_wrapped_tensor(limit)
        if is_moving or limit.requires_grad or unpack_dual(limit).tangent is not None:
            raise TypeError("a limit gets no gradient: pass a number, such as limit.item()")
    return None if limit is None else float(limit)
