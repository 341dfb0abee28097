"""The derivative of each operation, both ways, in terms of other operations.

A kernel that is itself a derivative has no rule, and so a second derivative through it raises an
error. The closest rotation's is the exception, and the values alone have one through their vectors.
"""

from collections.abc import Callable, Sequence

import torch
from torch import Tensor

from ._kernels import MAP, Call
from ._ties import require_gaps

Tensors = Sequence[Tensor]
Apply = Callable[..., Tensors]

_SELF_ADJOINT = ("sqrtm", "inv_sqrtm", "logm", "expm", "clamp", "clamp_singular_values")
_STRAINS = ("log_strain", "log_strain_of_displacement")
_VALUES = {"singular_values": "svd", "eigvalsh": "eigh"}
_TURNING = Call("rotation_derivative")
_MAPPING = Call("map_singular_values_derivative")


def kept(call: Call, outputs: Tensors) -> Tensors:
    """The outputs that its rules need."""
    return outputs if call.name in ("svd", "eigh", "polar", "inv", "pinv") else ()


def backward(
    apply: Apply, call: Call, inputs: Tensors, outputs: Tensors, by: Tensors
) -> Sequence[Tensor | None]:
    a, name = inputs[0], call.name
    if name == "closest_rotation":
        return apply(_TURNING, a, by[0])
    if name in _SELF_ADJOINT:
        return apply(call._replace(name=f"{name}_derivative"), a, by[0])
    if name == MAP.name:
        u, s, vt, f, jacobian = _tied_to_the_matrix(inputs)
        by_a = apply(_MAPPING, u, s, vt, f, jacobian.mT, by[0])[0]
        return [by_a, None, None, None, apply(Call("svd_derivative"), u, s, vt, by[0])[1], None]
    if name in ("svd", "eigh"):
        return [_through_factors(apply, call, outputs, by)]
    if name in _VALUES and not torch.is_grad_enabled() and not is_transformed():
        whole = Call(_VALUES[name], call.signed)
        factors = apply(whole, a)
        slopes = [by[0] if at == whole.values_at else None for at in range(len(factors))]
        return [_through_factors(apply, whole, factors, slopes)]
    if name in _VALUES:
        left, right = _vectors(apply, call, a)
        return [product(left * by[0][..., None, :], right.mT)]
    if name == "det":
        return [_cofactors(a) * by[0][..., None, None]]
    if name == "polar" and not torch.is_grad_enabled() and not is_transformed():
        return apply(call._replace(name="polar_gradient"), a, *by)
    if name == "polar":
        r, stretching = outputs[0], _symmetric(by[1])
        return [_turning(apply, a, r, by[0] + product(a, stretching)) + product(r, stretching)]
    if name == "rotation_derivative":
        return [_bending(apply, a, inputs[1], by[0]), *apply(_TURNING, a, by[0])]
    if name in _STRAINS:
        return [_of_the_strain(apply, name, "log_strain_gradient", a, by[0])]
    if name in ("inv", "pinv"):
        # Its adjoint is the same map at the transpose.
        return [_inverse_change(name, a.mT, outputs[0].mT, by[0])]
    if name == "closest_rotation_near":
        return [*apply(_TURNING, a, by[0]), torch.zeros_like(inputs[1])]
    raise _no_second_derivative(name)


def jvp(apply: Apply, call: Call, inputs: Tensors, outputs: Tensors, along: Tensors) -> Tensors:
    a, d, name = inputs[0], along[0], call.name
    if name == "closest_rotation":
        return apply(_TURNING, a, d)
    if name in _SELF_ADJOINT:
        return apply(call._replace(name=f"{name}_derivative"), a, d)
    if name == MAP.name:
        u, s, vt, f, jacobian = _tied_to_the_matrix(inputs)
        recomposition, factors = as_recomposed(u, s, vt, along[4])
        return [apply(_MAPPING, u, s, vt, f, jacobian, d)[0] + apply(recomposition, *factors)[0]]
    if name in ("svd", "eigh"):
        changes = apply(Call(f"{name}_derivative"), *outputs, d)
        if call.ties in ("always", "unwatched"):
            return [x + require_gaps(call, outputs[call.values_at]) for x in changes]
        return changes
    if name in _VALUES:
        left, right = _vectors(apply, call, a)
        return [(left * product(d, right)).sum(-2, dtype=a.dtype)]
    if name == "det":
        return [(_cofactors(a) * d).sum((-2, -1))]
    if name == "polar":
        turning = _turning(apply, a, outputs[0], d)
        return turning, _symmetric(product(turning.mT, a) + product(outputs[0].mT, d))
    if name == "rotation_derivative":
        return [_bending(apply, a, inputs[1], d) + apply(_TURNING, a, along[1])[0]]
    if name in _STRAINS:
        return [_of_the_strain(apply, name, "log_strain_derivative", a, d)]
    if name in ("inv", "pinv"):
        return [_inverse_change(name, a, outputs[0], d)]
    if name == "closest_rotation_near":
        return apply(_TURNING, a, d)
    raise _no_second_derivative(name)


def as_recomposed(u: Tensor, s: Tensor, vt: Tensor, f: Tensor) -> tuple[Call, Tensors]:
    """The call and the inputs for u @ diag(f) @ vt: the gradient of a loss on the values alone."""
    zeros = torch.zeros_like(u)
    return Call("svd_gradient"), (u, s, vt, zeros, f, zeros)


def _tied_to_the_matrix(inputs: Tensors) -> Tensors:
    """A map's factors are constants, so its second derivative would be zero, and not an error."""
    a, u, s, *rest = inputs
    return u, s + 0 * a[..., 0] if torch.is_grad_enabled() or is_transformed() else s, *rest


def _through_factors(
    apply: Apply, call: Call, factors: Tensors, by: Sequence[Tensor | None]
) -> Tensor:
    given = [
        torch.zeros_like(x) if slope is None else slope
        for x, slope in zip(factors, by, strict=True)
    ]
    gradient = apply(Call(f"{call.name}_gradient"), *factors, *given)[0]
    kinds = {at == call.values_at for at, slope in enumerate(by) if slope is not None}
    if call.ties == "always" or (call.ties != "ignore" and len(kinds) == 2):
        return gradient + require_gaps(call, factors[call.values_at])
    return gradient


def _vectors(apply: Apply, call: Call, a: Tensor) -> tuple[Tensor, Tensor]:
    """Those on the left and on the right of each value. A second derivative is that of these."""
    factors = apply(Call(_VALUES[call.name], call.signed, ties="always"), a)
    return (factors[0], factors[2].mT) if len(factors) == 3 else (factors[1], factors[1])


def _no_second_derivative(name: str) -> Exception:
    function = name.rsplit("_", 1)[0]
    return NotImplementedError(
        f"sigmapack has no second derivative through {function}: "
        "only rotations, polar, det, inverses, svdvals and eigvalsh have one"
    )


def is_transformed() -> bool:
    has_tangents = torch.autograd.forward_ad._current_level >= 0
    return has_tangents or bool(torch._C._are_functorch_transforms_active())


def product(a: Tensor, b: Tensor) -> Tensor:
    """`a @ b`, but autocast leaves it alone."""
    return (a.unsqueeze(-1) * b.unsqueeze(-3)).sum(-2, dtype=a.dtype)


def _symmetric(a: Tensor) -> Tensor:
    return (a + a.mT) / 2


def _cofactors(a: Tensor) -> Tensor:
    if a.shape[-1] == 2:
        return a.flip(-2, -1) * (2 * torch.eye(2, dtype=a.dtype, device=a.device) - 1)
    return torch.cross(a.roll(-1, -2), a.roll(-2, -2), dim=-1)


def _of_the_strain(apply: Apply, name: str, kernel: str, a: Tensor, other: Tensor) -> Tensor:
    """A half-precision displacement would be lost in its sum with the identity."""
    wide = torch.promote_types(a.dtype, torch.float32)
    f = a.to(wide) + (name != "log_strain") * torch.eye(a.shape[-1], dtype=wide, device=a.device)
    return apply(Call(kernel), f, other.to(wide))[0].to(a.dtype)


def _inverse_change(name: str, a: Tensor, inverse: Tensor, d: Tensor) -> Tensor:
    """Along `d`. For a pseudo-inverse the rank stays as it is, and what was cut counts as zero."""
    change = -product(inverse, product(d, inverse))
    if name == "inv":
        return change
    one = torch.eye(a.shape[-1], dtype=a.dtype, device=a.device)
    # Where nothing was cut these are rounding, which the inverse's square would magnify.
    rank = product(a, inverse).diagonal(dim1=-2, dim2=-1).sum(-1)[..., None, None]
    is_cut = rank < a.shape[-1] - 0.5
    left, right = ((one - x) * is_cut for x in (product(a, inverse), product(inverse, a)))
    first = product(inverse, product(inverse.mT, product(d.mT, left)))
    return change + first + product(product(product(right, d.mT), inverse.mT), inverse)


def _turning(apply: Apply, a: Tensor, r: Tensor, d: Tensor) -> Tensor:
    """How fast the orthogonal factor `r` of `a` changes along `d`. It may be a mirror."""
    side = apply(Call("det"), r.detach())[0].sign()[..., None]
    flip = torch.cat([side, torch.ones_like(r[..., 0, 1:])], -1)[..., None, :]
    return apply(_TURNING, a * flip, d * flip)[0] * flip


def _bending(apply: Apply, a: Tensor, d: Tensor, e: Tensor) -> Tensor:
    """The second derivative of the closest rotation, along `d` and `e`.

    The rotation is the gradient of the sum of the signed values, so this is its own adjoint too.
    """
    r = apply(Call("closest_rotation"), a)[0]
    first, second = (product(r.mT, apply(_TURNING, a, x)[0]) for x in (d, e))
    both = _symmetric(product(first, second))
    rest = product(a, both) - product(e, first) - product(d, second)
    return product(r, both) + apply(_TURNING, a, rest)[0]
