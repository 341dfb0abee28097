"""A fit's derivatives. The kernel gives the results, and the same steps on tensors give these."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor

from .._native import fit_moments, map_points
from ._autograd import apply
from ._kernels import Call
from ._rules import product


class Deferred(torch.autograd.Function):
    """Does nothing until a gradient is asked for, and then only what that one needs."""

    @staticmethod
    def forward(ctx: Any, results: list[Tensor], *inputs: Any) -> tuple[Tensor, ...]:
        *tensors, ctx.scales = inputs
        ctx.save_for_backward(*tensors, *results)
        ctx.set_materialize_grads(False)
        return tuple(results)

    @staticmethod
    def backward(ctx: Any, *by: Tensor | None) -> tuple[Tensor | None, ...]:
        x, y, weights, previous, *results = ctx.saved_tensors
        results, needed = [result.detach() for result in results], ctx.needs_input_grad[1:4]
        is_twice = torch.is_grad_enabled()
        is_rigid = weights is None and not ctx.scales and by[3] is None and by[4] is None
        if is_rigid and not is_twice and _suits_two_passes(x, y, results[4], by):
            return None, *_in_two_passes(x, y, results[0], by, needed), None, None, None
        with torch.enable_grad():
            # With a view for each, a tensor that is passed twice gets each part once.
            inputs: list[Any] = [t if t is None else t.view_as(t) for t in (x, y, weights)]
            outputs = with_formulas(results, inputs[0], inputs[1], inputs[2], previous, ctx.scales)
        pairs = [(o, g) for o, g in zip(outputs, by, strict=True) if g is not None]
        pairs = [(output, g) for output, g in pairs if output.requires_grad]
        if not pairs:
            return (None,) * 6
        wanted = [tensor for tensor, is_needed in zip(inputs, needed, strict=True) if is_needed]
        ends, slopes = zip(*pairs, strict=True)
        found = list(torch.autograd.grad(ends, wanted, slopes, None, is_twice, allow_unused=True))
        return None, *(found.pop(0) if is_needed else None for is_needed in needed), None, None


def _suits_two_passes(x: Tensor, y: Tensor, values: Tensor, by: Sequence[Tensor | None]) -> bool:
    is_plain = x.is_cpu and x.dtype.itemsize >= 4 and x.shape == y.shape and x.shape[-1] == 3
    is_batched = any(g is not None and not torch._C._has_storage(g) for g in by)
    return is_plain and x.numel() > 0 and not is_batched and not _may_be_a_line(values).any()


def _in_two_passes(
    x: Tensor, y: Tensor, rotation: Tensor, by: Sequence[Tensor | None], needed: Sequence[bool]
) -> list[Tensor | None]:
    """The gradients of a rotation and a translation, by their points."""
    length = x.shape[-2]
    sets = [points.detach().reshape(-1, length, 3).contiguous().numpy() for points in (x, y)]
    h, from_centre, to_centre = torch.from_numpy(fit_moments(*sets)).split([3, 1, 1], 1)
    by_turn = torch.zeros_like(h) if by[0] is None else by[0].reshape(-1, 3, 3).double() / length
    by_source = by_target = torch.zeros_like(from_centre)
    if by[1] is not None:
        by_target = by[1].reshape(-1, 1, 3).double() / length
        by_source = -product(by_target, rotation.reshape(-1, 3, 3).double())
        by_turn = by_turn - by_target.mT * from_centre
    by_h = apply(Call("rotation_derivative"), h, by_turn)[0]
    maps = [by_h, to_centre, by_source], [by_h.mT, from_centre, by_target]
    found = [x.new_empty(x.shape) if is_needed else None for is_needed in needed[:2]]
    for gradient, others, rows in zip(found, sets[::-1], maps, strict=True):
        if gradient is not None:
            map_points(others, torch.cat(rows, 1).numpy(), gradient.view(-1, length, 3).numpy())
    return found


def with_formulas(
    results: list[Tensor],
    x: Tensor,
    y: Tensor,
    weights: Tensor | None,
    previous: Tensor | None,
    scales: bool,
) -> list[Tensor]:
    """The same results, with every derivative. Sums are in the widest type that the device has."""
    own, wide = x.dtype, torch.float32 if x.device.type == "mps" else torch.float64

    def attach(at: int, formula: Tensor) -> Tensor:
        return results[at].to(wide) + (formula - formula.detach())

    x, y = x.to(wide), y.to(wide)
    w = (torch.ones_like(x[..., 0]) if weights is None else weights.to(wide))[..., None]
    x, y = (torch.where(w > 0, points, points.nan_to_num(0, 0, 0)) for points in (x, y))
    w = w / _nonzero(w.sum(-2, keepdim=True))
    centres, sides = [], []
    for points in (x, y):
        # The second subtraction takes off what rounding left of the first.
        rough = (w * points).sum(-2, keepdim=True).detach()
        rest = (w * (points - rough)).sum(-2, keepdim=True)
        centres.append(rough + rest)
        sides.append(points - rough - rest)
    x, y = sides
    h = product((w * y).mT, x)
    turn = apply(Call("closest_rotation"), h)[0]
    if x.shape[-1] == 3:
        least = _least_turn(h, previous)
        is_taken = (least.detach() - results[0]).abs().amax((-2, -1)) < torch.finfo(own).eps ** 0.5
        turn = torch.where((is_taken & _may_be_a_line(results[4]))[..., None, None], least, turn)
    rotation = attach(0, turn)
    gain = results[2].to(wide)
    if scales:
        gain = attach(2, (rotation * h).sum((-2, -1)) / _nonzero((w * x * x).sum((-2, -1))))
    moving = rotation.mT * gain[..., None, None]
    square = (w * (y - product(x, moving)) ** 2).sum((-2, -1))
    found = [
        rotation,
        attach(1, (centres[1] - product(centres[0], moving))[..., 0, :]),
        gain,
        attach(3, _nonzero(square).sqrt()),
        attach(4, apply(Call("singular_values", True), h)[0]),
    ]
    return [result.to(own) for result in found]


def _may_be_a_line(values: Tensor) -> Tensor:
    eps = torch.finfo(torch.promote_types(values.dtype, torch.float32)).eps
    return (values[..., 1] + values[..., 2]).abs() < eps * values[..., 0]


def _least_turn(h: Tensor, previous: Tensor | None) -> Tensor:
    """For `h` of rank one: the rotation nearest to `previous` that takes one line to the other."""
    start = identity = torch.eye(3, dtype=h.dtype, device=h.device)
    if previous is not None:
        given = previous.detach().to(h.dtype)
        start = torch.where((given == 0).all(-1, True).all(-2, True), identity, given)
    squares = product(h.mT, h).detach()
    longest = squares.diagonal(0, -2, -1).argmax(-1)[..., None, None]
    to = _unit(product(h, _unit(squares.gather(-1, longest.expand(*h.shape[:-1], 1)))))
    along = _unit(product(start, product(h.mT, to)))
    skew = to * along.mT - along * to.mT
    nearness = (1 + (to * along).sum(-2, keepdim=True)).clamp_min(1e-6)
    return product(identity + skew + product(skew, skew) / nearness, start)


def _unit(column: Tensor) -> Tensor:
    column = column / _nonzero(column.detach().abs().amax(-2, keepdim=True))
    return column / _nonzero((column * column).sum(-2, keepdim=True)).sqrt()


def _nonzero(x: Tensor) -> Tensor:
    return torch.where(x > 0, x, 1)
