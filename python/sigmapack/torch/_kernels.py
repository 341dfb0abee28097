"""Runs any matrix operation on tensors, with no regard for gradients."""

import inspect
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple, TypeVar

import numpy as np
import torch
from torch import Tensor
from torch.utils._python_dispatch import is_in_torch_dispatch_mode

from .._apply import Choices, Operation, operation
from .._arrays import Array, ready
from .._native import number_settings, reads_values, set_own_threads

Result = TypeVar("Result")

# The operators copy to the CPU, which a CUDA graph cannot replay.
_TAG = getattr(torch.Tag, "cudagraph_unsafe", None)
OP_OPTIONS: dict[str, Any] = {"mutates_args": ()}
if _TAG is not None and "tags" in inspect.signature(torch.library.custom_op).parameters:
    OP_OPTIONS["tags"] = (_TAG,)


class Call(NamedTuple):
    """An operation of the manifest, and its options."""

    name: str
    signed: bool = False
    # Its settings that are numbers, in the manifest's order.
    first: float | None = None
    second: float | None = None
    # At equal values: "raise" for a loss on values and vectors, or "ignore". A second derivative
    # raises "always", and so does forward mode in a compiled graph, where the loss is "unwatched".
    ties: str = "ignore"

    @property
    def values_at(self) -> int:
        """Among the factors."""
        return int(self.name == "svd")


# Two calls that the manifest lacks. The first takes a, its three factors, a function of its values
# and that function's Jacobian. The second is `eigh` of a whole matrix, which must be symmetric.
MAP, WHOLE_EIGH = Call("map_singular_values"), Call("whole_eigh")


@lru_cache(maxsize=256)
def _operation(call: Call, item: tuple[int, ...], is_double: bool) -> Operation:
    """For one item."""
    name = "eigh" if call.name == WHOLE_EIGH.name else call.name
    settings = tuple(zip(number_settings(name), (call.first, call.second), strict=False))
    triangle = "lower" if call.name in ("eigh", "eigvalsh") else None
    choices = Choices(name, "cpu", settings + (("signed", True),) * call.signed, None, triangle)
    choices = choices._replace(dim=3 if name == "decompose" else None)
    return operation(choices, item[-1:] if reads_values(name) else item, None, not is_double)


def _plan(call: Call, inputs: Sequence[Tensor]) -> tuple[Operation, tuple[int, ...]]:
    """With the leading dimensions."""
    shape = tuple(inputs[0].shape)
    item = (int(shape[-2 if call.name == "decompose" else -1]), int(shape[-1]))
    op = _operation(call, item, inputs[0].dtype == torch.float64)
    return op, shape[: -len(op.item)]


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
    op, leading = _plan(call, inputs)
    is_plain = first.is_cpu and first.dtype in (torch.float32, torch.float64)
    wide = torch.float64 if first.dtype == torch.float64 else torch.float32
    given = [(x if is_plain else x.to("cpu", wide)).numpy(force=True) for x in inputs]
    arrays = [ready(array, op.dtype) for array in given]
    is_exact = not op.plan.may_refuse or first.dtype != wide or _check(op, arrays[0])
    if op.plan.reads_one_half and not is_exact:
        arrays[0] = arrays[0].copy()
        op.plan.symmetrize(arrays[0])
    outputs = [np.empty(leading + item, op.dtype) for item in op.output_shapes]
    on_torch_threads(op.plan.run_blindly, arrays, outputs)
    results = [torch.from_numpy(output) for output in outputs]
    return results if is_plain else [result.to(first.device, first.dtype) for result in results]


def on_torch_threads(work: Callable[..., Result], *arguments: Any, **keywords: Any) -> Result:
    """With as many threads as PyTorch's own operators have."""
    set_own_threads(torch.get_num_threads())
    try:
        return work(*arguments, **keywords)
    finally:
        set_own_threads(None)


def _check(op: Operation, a: Array) -> bool:
    try:
        return op.plan.check(0, a)
    except ValueError:
        raise ValueError("a has a matrix that is not symmetric: pass (a + a.mT) / 2") from None


@torch.library.custom_op("sigmapack::run", **OP_OPTIONS)
def traced(
    name: str,
    signed: bool,
    first: float | None,
    second: float | None,
    ties: str,
    inputs: list[Tensor],
) -> list[Tensor]:
    """`run` as an operator, which the compiler can put in a graph."""
    return run(Call(name, signed, first, second), inputs)


@traced.register_fake
def _(
    name: str,
    signed: bool,
    first: float | None,
    second: float | None,
    ties: str,
    inputs: list[Tensor],
) -> list[Tensor]:
    op, leading = _plan(Call(name, signed, first, second), inputs)
    return [inputs[0].new_empty(leading + item) for item in op.output_shapes]
