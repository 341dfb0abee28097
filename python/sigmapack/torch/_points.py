"""Rigid fits."""

from typing import Any, NamedTuple

import torch
from torch import Tensor

from .. import _points
from ._fit_rules import Deferred, with_formulas
from ._kernels import OP_OPTIONS, on_torch_threads, unpacked
from ._rules import is_transformed


class FitResult(NamedTuple):
    rotation: Tensor
    translation: Tensor
    scale: Tensor
    rms: Tensor
    values: Tensor


def fit(
    source: Tensor,
    target: Tensor,
    weights: Tensor | None = None,
    scale: bool = False,
    previous: Tensor | None = None,
) -> FitResult:
    """As `sigmapack.fit`, for sets (..., n, 3 or 2), with gradients by points and weights.

    Index into your points first, if your sets are lists of indices.
    """
    if not (source.is_floating_point() and source.dtype == target.dtype):
        raise TypeError(
            f"the points must be floats of one type, not {source.dtype} and {target.dtype}"
        )
    return FitResult(*_fit(source, target, weights, previous, scale))


@torch.compiler.allow_in_graph  # type: ignore[untyped-decorator, unused-ignore]
def _fit(
    source: Tensor, target: Tensor, weights: Tensor | None, previous: Tensor | None, scale: bool
) -> list[Tensor]:
    given = [source, target, weights, previous]
    x, y, w, r = (None if tensor is None else tensor.detach() for tensor in given)
    results = _kernel(x, y, w, r, scale)
    tensors = [tensor for tensor in given if tensor is not None]
    is_tracked = torch.is_grad_enabled() and any(t.requires_grad for t in tensors)
    if is_transformed() or any(unpacked(t)[1] is not None for t in tensors):
        return with_formulas(results, source, target, weights, previous, scale)
    if not is_tracked:
        return list(results)
    if torch.compiler.is_compiling() or type(source) is not Tensor:
        return with_formulas(results, source, target, weights, previous, scale)
    return list(Deferred.apply(results, source, target, weights, r, scale))


@torch.library.custom_op("sigmapack::fit", **OP_OPTIONS)
def _kernel(
    source: Tensor, target: Tensor, weights: Tensor | None, previous: Tensor | None, scale: bool
) -> list[Tensor]:
    wide = torch.float64 if source.dtype == torch.float64 else torch.float32
    x, y = (points.to("cpu", wide).numpy() for points in (source, target))
    w, r = (None if t is None else t.to("cpu").double().numpy() for t in (weights, previous))
    results = on_torch_threads(_points.fit, x, y, w, scale, r, device="cpu")
    return [torch.from_numpy(a.copy()).to(source.device, source.dtype) for a in results]


@_kernel.register_fake
def _(
    source: Tensor, target: Tensor, weights: Tensor | None, previous: Tensor | None, scale: bool
) -> list[Tensor]:
    *leading, _, size = torch.broadcast_shapes(source.shape, target.shape)
    items = [(size, size), (size,), (), (), (size,)]
    return [source.new_empty((*leading, *item)) for item in items]


@_kernel.register_vmap
def _(info: Any, in_dims: Any, *arguments: Any) -> Any:
    def batched(tensor: Tensor | None, dim: int | None, rank: int) -> Tensor | None:
        """With the mapped dimension first, and then as many as the points have."""
        if tensor is None:
            return None
        tensor = (
            tensor.expand(info.batch_size, *tensor.shape) if dim is None else tensor.movedim(dim, 0)
        )
        return tensor[(slice(None), *[None] * (leading + 1 + rank - tensor.ndim))]

    leading = max(arguments[at].ndim - 2 - (in_dims[at] is not None) for at in (0, 1))
    results = _kernel(*map(batched, arguments, in_dims, (2, 2, 1, 2)), arguments[4])
    return results, [0] * len(results)
