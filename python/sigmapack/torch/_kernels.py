"""Runs any matrix operation on tensors, with no regard for gradients."""

import inspect
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.utils._python_dispatch import is_in_torch_dispatch_mode

from .._apply import Choices, Operation, operation
from .._arrays import Array

# The operators copy to the CPU, which a CUDA graph cannot replay.
_TAG = getattr(torch.Tag, "cudagraph_unsafe", None)
OP_OPTIONS: dict[str, Any] = {"mutates_args": ()}
if _TAG is not None and "tags" in inspect.signature(torch.library.custom_op).parameters:
    OP_OPTIONS["tags"] = (_TAG,)


class Call(NamedTuple):
    """An operation of the manifest, and its options."""

    name: str
    signed: bool = False
    min: float | None = None
    max: float | None = None
    # At equal values: "raise" for a loss on values and vectors, or "ignore". A second derivative
    # raises "always", and so does forward mode in a compiled graph, where the loss is "unwatched".
    ties: str = "ignore"

    @property
    def values_at(self) -> int:
        """Among the factors."""
        return int(self.name == "svd")


@lru_cache(maxsize=256)
def _operation(call: Call, size: int, is_double: bool) -> tuple[Operation, int]:
    """For one item. The number is how many dimensions that has in the first input."""
    choices = Choices(call.name, "cpu", signed=call.signed, min=call.min, max=call.max)
    choices = choices._replace(names_a_triangle=call.name in ("eigh", "eigvalsh"))
    op = operation(choices, (size, size), None, not is_double)
    return op, len(op.plan.input_shapes()[0])


def _plan(call: Call, first: Tensor) -> tuple[Operation, tuple[int, ...]]:
    """With the leading dimensions."""
    op, rank = _operation(call, int(first.shape[-1]), first.dtype == torch.float64)
    return op, tuple(first.shape)[:-rank]


def has_data(tensors: Sequence[Tensor]) -> bool:
    """Whether they may be read behind PyTorch's back. A tracer must see an operator instead."""
    is_plain = all(type(x) in (Tensor, torch.nn.Parameter) and not x.is_meta for x in tensors)
    return is_plain and not is_in_torch_dispatch_mode()


def unpacked(x: Tensor) -> tuple[Tensor, Tensor | None]:
    """With any tangent. Forward mode has one level, which a compiled graph enters unannounced."""
    primal, tangent = torch.autograd.forward_ad.unpack_dual(x, level=0)
    return primal, tangent


def run(call: Call, inputs: Sequence[Tensor]) -> list[Tensor]:
    """The inputs have one dtype, one device and the same leading dimensions."""
    first = inputs[0]
    op, leading = _plan(call, first)
    is_plain = first.is_cpu and first.dtype in (torch.float32, torch.float64)
    wide = torch.float64 if first.dtype == torch.float64 else torch.float32
    arrays: list[Array] = [
        (x if is_plain else x.to("cpu", wide)).contiguous().numpy(force=True) for x in inputs
    ]
    if op.plan.has_doubts and first.dtype == wide:
        _check(op, arrays[0])
    outputs = [np.empty(leading + item, op.dtype) for item in op.output_shapes]
    if not op.lower_only:
        op.plan.run_blindly(arrays, outputs)
    # NaN in the unread triangle must not matter.
    elif not op.plan.run(arrays, outputs, None):
        op.plan.run_blindly([np.tril(arrays[0])], outputs)
    results = [torch.from_numpy(output) for output in outputs]
    return results if is_plain else [result.to(first.device, first.dtype) for result in results]


def _check(op: Operation, a: Array) -> None:
    try:
        op.plan.check(0, a)
    except ValueError:
        raise ValueError("a has a matrix that is not symmetric: pass (a + a.mT) / 2") from None


@torch.library.custom_op("sigmapack::run", **OP_OPTIONS)
def traced(
    name: str, signed: bool, low: float | None, high: float | None, ties: str, inputs: list[Tensor]
) -> list[Tensor]:
    """The same as an operator, which the compiler can put in a graph."""
    return run(Call(name, signed, low, high), inputs)


@traced.register_fake
def _(
    name: str, signed: bool, low: float | None, high: float | None, ties: str, inputs: list[Tensor]
) -> list[Tensor]:
    op, leading = _plan(Call(name, signed, low, high), inputs[0])
    return [inputs[0].new_empty(leading + item) for item in op.output_shapes]
