"""Quaternions, and the parts of transforms.

Values come from the kernels. Derivatives come from the same results written in PyTorch's own
operations around the closest rotation, which is skipped if none is wanted.
"""

from typing import Literal, NamedTuple

import torch
from torch import Tensor

from ._autograd import apply
from ._kernels import Call
from ._rules import is_transformed


class DecomposeResult(NamedTuple):
    translation: Tensor
    rotation: Tensor
    scale: Tensor
    shear: Tensor


def closest_rotation(a: Tensor, *, previous: Tensor | None = None) -> Tensor:
    """The rotation nearest to each matrix, even to a mirror.

    Where many are equally near, it is the one nearest to `previous`, which gets no gradient.
    """
    if previous is None:
        return apply(Call("closest_rotation"), a)[0]
    return apply(Call("closest_rotation_near"), a, previous.detach().to(a).expand_as(a))[0]


def closest_quat(
    a: Tensor, *, previous: Tensor | None = None, scalar_first: bool = False
) -> Tensor:
    """The closest rotation as a unit quaternion, as `previous` is, with w >= 0.

    It is x, y, z, w, or with `scalar_first`, w, x, y, z.
    """
    if scalar_first:
        earlier = None if previous is None else previous.roll(-1, -1)
        return closest_quat(a, previous=earlier).roll(1, -1)
    if previous is None:
        q = apply(Call("closest_quat"), _fixed(a))[0]
    else:
        earlier = previous.detach().to(a).expand(*a.shape[:-2], 4)
        q = apply(Call("closest_quat_near"), _fixed(a), earlier)[0]
    return _joined(q, _quaternion(_padded(closest_rotation(a), 3), q)) if _is_moving(a) else q


def decompose(
    a: Tensor, *, dim: Literal[2, 3] | None = None, scalar_first: bool = False
) -> DecomposeResult:
    """As `sigmapack.decompose`, but a 3x3 matrix always needs `dim`. `shear` has no gradient."""
    dims = {(2, 2): [2], (2, 3): [2], (3, 3): [2, 3], (3, 4): [3], (4, 4): [3]}
    allowed = dims.get((a.shape[-2], a.shape[-1]), []) if a.ndim > 1 else []
    if dim not in allowed and (dim is not None or len(allowed) != 1):
        raise ValueError(f"a has shape {tuple(a.shape)}, so dim must be one of {allowed}")
    if (dim or allowed[0]) == 3:
        parts = _in_space(_padded(a, 4) if _is_moving(a) else a)
        return parts._replace(rotation=parts.rotation.roll(1, -1)) if scalar_first else parts
    m, axes = _padded(a, 3), [0, 1, 2, 2]
    z = torch.arange(4, device=a.device) == 2
    translation, q, scale, shear = _in_space(m[..., axes, :][..., axes] * (z[:, None] == z))
    angle = 2 * torch.atan2(q[..., 2], q[..., 3])
    return DecomposeResult(translation[..., :2], angle, scale[..., :2], shear)


def _in_space(m: Tensor) -> DecomposeResult:
    translation, q, scale, shear = apply(Call("decompose"), m.detach())
    if not _is_moving(m):
        return DecomposeResult(translation, q, scale, shear)
    affine = m[..., :3, :] / m[..., 3:, 3:]
    linear, side = affine[..., :3], torch.where(scale < 0, -1, 1)[..., None, :]
    lengths = torch.linalg.vector_norm(linear, dim=-2, keepdim=True)
    r = closest_rotation(linear * side / torch.where(lengths > 0, lengths, 1))
    return DecomposeResult(
        _joined(translation, affine[..., 3]),
        _joined(q, _quaternion(r, q)),
        _joined(scale, (r * linear).sum(-2, dtype=m.dtype)),
        shear,
    )


def _quaternion(r: Tensor, near: Tensor) -> Tensor:
    """That of the rotation `r`. Four times its outer product is linear in `r`."""
    v, w = near[..., :3], near[..., 3:]
    trace = r.diagonal(dim1=-2, dim2=-1).sum(-1, keepdim=True)
    axis = (r - r.mT)[..., [2, 0, 1], [1, 2, 0]]
    vector = ((r + r.mT) * v[..., None, :]).sum(-1) + (1 - trace) * v + axis * w
    q = torch.cat([vector, (axis * v).sum(-1, keepdim=True) + (1 + trace) * w], -1)
    unit: Tensor = q / torch.linalg.vector_norm(q, dim=-1, keepdim=True)
    return unit.to(r.dtype)


def _padded(a: Tensor, size: int) -> Tensor:
    rows, columns = a.shape[-2:]
    if rows == columns == size:
        return a
    rest = torch.eye(size, dtype=a.dtype, device=a.device)
    is_new = torch.arange(size, device=a.device) >= rows
    return torch.nn.functional.pad(a, (0, size - columns, 0, size - rows)) + rest * is_new


def _fixed(a: Tensor) -> Tensor:
    return a.detach() if isinstance(a, Tensor) else a


def _is_moving(a: Tensor) -> bool:
    return a.requires_grad or is_transformed()


def _joined(value: Tensor, like: Tensor) -> Tensor:
    """`value`, with the derivatives of `like`."""
    return value + (like - like.detach())
