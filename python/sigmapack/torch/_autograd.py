"""Joins the kernels and their rules to each of PyTorch's ways of differentiating."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor

from . import _rules
from ._kernels import Call, run, traced


def apply(call: Call, *inputs: Tensor) -> Sequence[Tensor]:
    first = inputs[0]
    if not isinstance(first, Tensor) or not first.is_floating_point():
        found = first.dtype if isinstance(first, Tensor) else type(first).__name__
        raise TypeError(f"a must be a tensor of real floats, not {found}")
    if len(inputs) == 1 and first.shape[-2:] not in ((3, 3), (2, 2)):
        raise ValueError(f"a must be (..., 3, 3) or (..., 2, 2), not {tuple(first.shape)}")
    results: Sequence[Tensor]
    if torch.compiler.is_compiling():
        results = traced(*call, list(inputs))
    elif torch._C._are_functorch_transforms_active():
        results = _Transformed.apply(call, *inputs)
    else:
        results = _Eager.apply(call, *inputs)
    return results


def _forward(call: Call, inputs: Sequence[Tensor]) -> tuple[Tensor, ...]:
    # A tracer's tensors have no data.
    has_data = all(type(x) in (Tensor, torch.nn.Parameter) and not x.is_meta for x in inputs)
    return tuple(run(call, inputs) if has_data else traced(*call, list(inputs)))


def _save(ctx: Any, call: Call, inputs: Sequence[Tensor], outputs: Sequence[Tensor]) -> None:
    ctx.call, ctx.count = call, len(inputs)
    ctx.save_for_backward(*inputs, *_rules.kept(call, outputs))


def _backward(ctx: Any, *by: Tensor) -> tuple[Tensor | None, ...]:
    saved = ctx.saved_tensors
    return None, *_rules.backward(apply, ctx.call, saved[: ctx.count], saved[ctx.count :], by)


def _jvp(ctx: Any, _: None, *along: Tensor) -> tuple[Tensor, ...]:
    # PyTorch turns forward mode off here, and a second derivative would then be zero in silence.
    with torch.autograd.forward_ad._set_fwd_grad_enabled(True):
        saved = [torch.autograd.forward_ad.unpack_dual(x).primal for x in ctx.saved_tensors]
        return tuple(_rules.jvp(apply, ctx.call, saved[: ctx.count], saved[ctx.count :], along))


class _Eager(torch.autograd.Function):
    """The older form of a function, which costs far less for each call."""

    @staticmethod
    def forward(ctx: Any, call: Call, *inputs: Tensor) -> tuple[Tensor, ...]:
        outputs = _forward(call, inputs)
        _Transformed.setup_context(ctx, (call, *inputs), outputs)
        return outputs

    backward = staticmethod(_backward)
    jvp = staticmethod(_jvp)


class _Transformed(torch.autograd.Function):
    """The form that `torch.func` takes."""

    @staticmethod
    def forward(call: Call, *inputs: Tensor) -> tuple[Tensor, ...]:
        return _forward(call, inputs)

    @staticmethod
    def setup_context(ctx: Any, inputs: tuple[Any, ...], output: Sequence[Tensor]) -> None:
        _save(ctx, inputs[0], inputs[1:], output)
        ctx.save_for_forward(*inputs[1:], *_rules.kept(inputs[0], output))

    @staticmethod
    def vmap(info: Any, in_dims: Any, call: Call, *inputs: Tensor) -> Any:
        batched = [
            x.expand(info.batch_size, *x.shape) if dim is None else x.movedim(dim, 0)
            for x, dim in zip(inputs, in_dims[1:], strict=True)
        ]
        outputs = tuple(apply(call, *batched))
        return outputs, (0,) * len(outputs)

    backward = staticmethod(_backward)
    jvp = staticmethod(_jvp)


traced.register_autograd(
    lambda ctx, by: (None, None, None, None, list(_backward(ctx, *by)[1:])),
    setup_context=lambda ctx, inputs, output: _save(ctx, Call(*inputs[:4]), inputs[4], output),
)
