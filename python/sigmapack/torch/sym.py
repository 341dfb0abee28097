"""`sigmapack.sym` on tensors. Each gradient is finite and right at equal eigenvalues.

A matrix that is not symmetric beyond rounding is refused. One for which the function is not defined
gives NaN.
"""

import torch
from torch import Tensor
from torch.autograd.forward_ad import unpack_dual

from ._autograd import apply
from ._kernels import Call

__all__ = ["clamp", "expm", "inv_sqrtm", "logm", "sqrtm"]


def sqrtm(a: Tensor) -> Tensor:
    """The square root."""
    return apply(Call("sqrtm"), a)[0]


def inv_sqrtm(a: Tensor) -> Tensor:
    """The inverse of the square root."""
    return apply(Call("inv_sqrtm"), a)[0]


def logm(a: Tensor) -> Tensor:
    """The logarithm."""
    return apply(Call("logm"), a)[0]


def expm(a: Tensor) -> Tensor:
    """The exponential."""
    return apply(Call("expm"), a)[0]


def clamp(a: Tensor, min: float | None = None, max: float | None = None) -> Tensor:
    """The matrix with its eigenvalues held between `min` and `max`, which get no gradient."""
    return apply(Call("clamp", False, _constant(min), _constant(max)), a)[0]


def _constant(limit: float | Tensor | None) -> float | None:
    if isinstance(limit, Tensor):
        is_moving = torch._C._functorch.is_functorch_wrapped_tensor(limit)
        if is_moving or limit.requires_grad or unpack_dual(limit).tangent is not None:
            raise TypeError("a limit gets no gradient: pass a number, such as limit.item()")
    return None if limit is None else float(limit)
