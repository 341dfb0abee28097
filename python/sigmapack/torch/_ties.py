"""Refuses a derivative that equal values would make wrong.

The vectors of equal values turn freely together, and the kernels leave that turn out. That is right
for a loss on the values alone, or on U @ Vh. A loss on both needs the slope between the two values,
which the factors do not carry.
"""

from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch import Tensor
from torch.autograd.forward_ad import unpack_dual
from torch.utils._pytree import tree_leaves

from ._kernels import OP_OPTIONS, Call, has_data

_ONE_STEP = {
    "svd": "map_singular_values, clamp_singular_values, polar or log_strain",
    "eigh": "sym.map_eigenvalues, or sym.sqrtm, sym.inv_sqrtm, sym.logm, sym.expm or sym.clamp",
}


def require_gaps(call: Call, values: Tensor) -> Tensor:
    """A zero, to add to the derivative so that no compiler drops the check."""
    if call.ties == "always":
        cause = (
            "two values are equal, or nearly, and their second derivatives do not exist there: "
            "write the loss with polar, closest_rotation or det"
        )
    else:
        cause = (
            f"two values of sigmapack.torch.{call.name} are equal, or nearly, and the loss uses "
            f"both the values and the vectors, so its derivative would be wrong: get the matrix in "
            f"one step, by {_ONE_STEP[call.name]}. If the loss needs no turn between those two "
            f'vectors, pass ties="ignore"'
        )
    values = values.detach().abs() if call.name == "svd" else values.detach()
    is_plain = has_data([values]) and not torch._C._are_functorch_transforms_active()
    zero: Tensor = (_check if is_plain else _traced)(values, cause)
    return zero


def _check(values: Tensor, cause: str) -> Tensor:
    """Rounding is magnified by the values over their gap, and may reach 1% of the result."""
    sizes, eps = values.abs(), torch.finfo(values.dtype).eps
    reach = 4 * sizes + 4 * sizes.roll(1, -1) + sizes.amax(-1, keepdim=True)
    # Half precision is never within 1%, and is held to a few of its roundings.
    if ((values - values.roll(1, -1)).abs() <= reach * (128 * eps if eps < 1e-6 else eps)).any():
        raise RuntimeError(cause)
    return values.new_zeros(())


_traced = torch.library.custom_op("sigmapack::require_gaps", _check, **OP_OPTIONS)
_traced.register_fake(lambda values, cause: values.new_empty(()))
_traced.register_vmap(
    lambda info, dims, values, cause: (_traced(values.movedim(dims[0], 0), cause), None)
)


def watched(call: Call, factors: Sequence[Tensor]) -> Sequence[Tensor]:
    """Forward mode runs before the loss is known, so its factors tell when both kinds are used."""
    values, used = factors[call.values_at], set()
    if call.ties != "raise" or unpack_dual(values).tangent is None:
        return factors

    def watch(factor: Tensor) -> Tensor:
        def note() -> None:
            used.add(factor is values)
            if len(used) == 2:
                require_gaps(call, values)

        watcher = factor.as_subclass(_Watched)
        watcher.note = note
        return watcher

    return [watch(factor) for factor in factors]


class _Watched(Tensor):
    """Calls `note` whenever its tangent is passed on. What is made of it is a plain tensor."""

    note: Callable[[], None]

    @classmethod
    def __torch_function__(
        cls, func: Any, types: Any, args: Any = (), kwargs: dict[str, Any] | None = None
    ) -> Any:
        with torch._C.DisableTorchFunctionSubclass():
            result = func(*args, **(kwargs or {}))
            made = (leaf for leaf in tree_leaves(result) if isinstance(leaf, Tensor))
            if any(unpack_dual(tensor).tangent is not None for tensor in made):
                for argument in tree_leaves((args, kwargs)):
                    if isinstance(argument, _Watched):
                        argument.note()
        return result
