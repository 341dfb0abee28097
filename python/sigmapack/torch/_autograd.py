"""Joins the kernels and their rules to each of PyTorch's ways of differentiating."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor

from . import _rules
from ._kernels import MAP, Call, has_data, run, traced, unpacked
from ._ties import watched


def check_matrices(a: Tensor, shapes: Sequence[tuple[int, int]] = ((3, 3), (2, 2))) -> None:
    if not isinstance(a, Tensor) or not a.is_floating_point():
        found = a.dtype if isinstance(a, Tensor) else type(a).__name__
        raise TypeError(f"a must be a tensor of real floats, not {found}")
    if shapes and a.shape[-2:] not in shapes:
        raise ValueError(f"a must be (..., 3, 3) or (..., 2, 2), not {tuple(a.shape)}")


def apply(call: Call, *inputs: Tensor) -> Sequence[Tensor]:
    is_square = len(inputs) == 1 and call.name != "decompose"
    check_matrices(inputs[0], ((3, 3), (2, 2)) if is_square else ())
    return in_graph(*call, *inputs) if torch.compiler.is_compiling() else _apply(call, inputs)


def _apply(call: Call, inputs: Sequence[Tensor]) -> Sequence[Tensor]:
    function = _Transformed if torch._C._are_functorch_transforms_active() else _Eager
    results: Sequence[Tensor] = function.apply(call, *inputs)
    return results


@torch.compiler.allow_in_graph  # type: ignore[untyped-decorator, unused-ignore]
def in_graph(*fields_and_inputs: Any) -> Sequence[Tensor]:
    """The compiler's front end would keep the backward rule alone. Its back end heeds them all."""
    count = len(Call._fields)
    return _apply(Call(*fields_and_inputs[:count]), fields_and_inputs[count:])


def factors(name: str, a: Tensor, signed: bool, ties: str) -> Sequence[Tensor]:
    """Those of `svd` or of `eigh`."""
    if ties not in ("raise", "ignore"):
        raise ValueError(f"ties must be 'raise' or 'ignore', not {ties!r}")
    call = Call(name, signed, ties=ties)
    if torch.autograd.forward_ad._current_level < 0 or ties == "ignore":
        return apply(call, a)
    if torch.compiler.is_compiling():
        return apply(call._replace(ties="unwatched"), a)
    return watched(call, apply(call, a))


def _forward(call: Call, inputs: Sequence[Tensor]) -> tuple[Tensor, ...]:
    if any(map(torch._C._functorch.is_legacy_batchedtensor, inputs)):
        raise NotImplementedError(
            "sigmapack does not take vectorize=True or is_grads_batched=True: "
            "use torch.func.jacrev, jacfwd or hessian"
        )
    if call.name == MAP.name:
        call, inputs = _rules.as_recomposed(*inputs[1:5])
    return tuple(run(call, inputs) if has_data(inputs) else traced(*call, list(inputs)))


def _save(ctx: Any, call: Call, inputs: Sequence[Tensor], outputs: Sequence[Tensor]) -> None:
    ctx.call, ctx.count = call, len(inputs)
    # The gradient by a factor that the loss does not use is then None, and not zero.
    ctx.set_materialize_grads(call.name not in ("svd", "eigh"))
    ctx.save_for_backward(*inputs, *_rules.kept(call, outputs))


def _backward(ctx: Any, *by: Tensor) -> tuple[Tensor | None, ...]:
    saved = ctx.saved_tensors
    return None, *_rules.backward(apply, ctx.call, saved[: ctx.count], saved[ctx.count :], by)


def _jvp(ctx: Any, _: None, *along: Tensor) -> tuple[Tensor, ...]:
    # PyTorch turns forward mode off here, and a second derivative would then be zero in silence.
    with torch.autograd.forward_ad._set_fwd_grad_enabled(True):
        saved = [unpacked(x)[0] for x in ctx.saved_tensors]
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
    lambda ctx, by: (*[None] * len(Call._fields), list(_backward(ctx, *by)[1:])),
    setup_context=lambda ctx, inputs, output: _save(ctx, Call(*inputs[:-1]), inputs[-1], output),
)
