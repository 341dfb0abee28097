"""Any function of singular values or of eigenvalues, and the clamps with tensors as their limits.

The factors are constants here. The matrix gets its derivative from one kernel, which needs the
function's Jacobian, and the function's own parameters get theirs through its results.
"""

from collections.abc import Callable, Sequence
from typing import TypeAlias

import torch
from torch import Tensor

from ._autograd import apply, check_matrices
from ._kernels import MAP, WHOLE_EIGH, Call
from ._rules import is_transformed

Function = Callable[[Tensor], Tensor]
Limit: TypeAlias = float | Tensor | None


def map_singular_values(a: Tensor, f: Function, *, signed: bool = False) -> Tensor:
    """U @ diag(f(S)) @ Vh, with derivatives that are right at equal values and near them.

    `f` takes and gives (..., n), acts on each matrix's values alone, and must not depend on their
    order. Derivatives reach any tensor that it uses. With `signed`, U and Vh are rotations, and the
    last value of an inverted element is negative. Half precision is computed in float32.
    """
    wide = _widened(a)
    return _mapped(wide, apply(Call("svd", signed), wide.detach()), f).to(a.dtype)


def clamp_singular_values(a: Tensor, min: Limit = None, max: Limit = None) -> Tensor:
    """As `sigmapack.clamp_singular_values`. A limit may be a tensor, with one for each matrix."""
    if not isinstance(min, Tensor) and not isinstance(max, Tensor):
        return apply(Call("clamp_singular_values", False, _number(min), _number(max)), a)[0]
    wide, low, high = _with_limits(_widened(a), min, max)
    factors = apply(Call("svd", True), wide.detach())
    least = torch.where(low < -high.abs(), -high.abs(), low)
    return _clamped(wide, factors, least, high, low <= high).to(a.dtype)


def map_eigenvalues(a: Tensor, f: Function) -> Tensor:
    wide = _widened(a)
    return _symmetric(_mapped(_symmetric(wide), _eigen(a), f)).to(a.dtype)


def clamp_eigenvalues(a: Tensor, min: Limit, max: Limit) -> Tensor:
    if not isinstance(min, Tensor) and not isinstance(max, Tensor):
        return apply(Call("clamp", False, _number(min), _number(max)), a)[0]
    wide, low, high = _with_limits(_widened(a), min, max)
    factors = [x.expand(*wide.shape[:-2], *x.shape[a.ndim - 2 :]) for x in _eigen(a)]
    # A floor that is lost in the rounding of the largest value would leave the matrix singular.
    noise = 16 * torch.finfo(wide.dtype).eps * torch.minimum(factors[1][..., -1:], high)
    floor = low + torch.where(low > 0, (noise - low).clamp(min=0), 0).detach()
    return _symmetric(_clamped(_symmetric(wide), factors, floor, high, low <= high)).to(a.dtype)


def _mapped(a: Tensor, factors: Sequence[Tensor], f: Function) -> Tensor:
    def checked(s: Tensor) -> Tensor:
        with torch.autocast(s.device.type, enabled=False):
            values = f(s)
        if not isinstance(values, Tensor) or values.shape != s.shape:
            found = tuple(values.shape) if isinstance(values, Tensor) else type(values).__name__
            raise ValueError(f"f must give a tensor of shape {tuple(s.shape)}, not {found}")
        return values.to(s.dtype)

    s, axes = factors[1], torch.eye(a.shape[-1], dtype=a.dtype, device=a.device)
    if is_transformed() or torch.compiler.is_compiling():
        values, pull = torch.func.vjp(checked, s)[:2]
        rows = [pull(axis.expand_as(s))[0] for axis in axes.unbind()]
    elif a.requires_grad and torch.is_grad_enabled():
        # An old kind of autograd function works here, and so does a checkpoint.
        moving = s.detach().requires_grad_()
        values = checked(moving) + 0 * moving
        rows = [torch.autograd.grad(values, moving, axis.expand_as(s), True)[0] for axis in axes]
    else:
        values, rows = checked(s.clone()), [torch.zeros_like(s)] * len(axes)
    return apply(MAP, a, *factors, values, torch.stack(rows, -2).detach())[0]


def _clamped(
    a: Tensor, factors: Sequence[Tensor], low: Tensor, high: Tensor, are_in_order: Tensor
) -> Tensor:
    """A matrix that is within its limits is not changed."""

    def held(s: Tensor) -> Tensor:
        within = torch.where(s < low, low, torch.where(s > high, high, s))
        return torch.where(are_in_order, within, torch.nan)

    is_within = (held(factors[1]) == factors[1]).all(-1)[..., None, None]
    return torch.where(is_within, a, _mapped(a, factors, held))


def _with_limits(a: Tensor, min: Limit, max: Limit) -> tuple[Tensor, Tensor, Tensor]:
    """Broadcast together. A limit then ends in a dimension of one."""

    def tensor(limit: Limit, default: float) -> Tensor:
        if isinstance(limit, Tensor):
            return limit.to(a)
        return a.new_full((), default if limit is None else limit)

    low, high = tensor(min, -torch.inf), tensor(max, torch.inf)
    leading = torch.broadcast_shapes(a.shape[:-2], low.shape, high.shape)
    # A limit of (N, 1, 1) beside N matrices would otherwise ask for N squared results.
    if a.ndim > 2 and len(leading) > a.ndim - 2:
        raise ValueError(
            f"the limits have shapes {tuple(low.shape)} and {tuple(high.shape)}, "
            f"but one for each matrix has {tuple(a.shape[:-2])}"
        )
    return a.expand(*leading, *a.shape[-2:]), low[..., None], high[..., None]


def _eigen(a: Tensor) -> Sequence[Tensor]:
    """As the factors of an SVD. Half precision is too coarse to be held to symmetry."""
    wide = _widened(a).detach()
    w, v = apply(WHOLE_EIGH, wide if wide.dtype == a.dtype else _symmetric(wide))
    return v, w, v.mT


def _widened(a: Tensor) -> Tensor:
    check_matrices(a)
    return a.to(torch.promote_types(a.dtype, torch.float32))


def _symmetric(a: Tensor) -> Tensor:
    return a / 2 + a.mT / 2


def _number(limit: float | None) -> float | None:
    return None if limit is None else float(limit)
