"""Rotations, and the parts of transforms."""

from __future__ import annotations

import math
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from ._apply import Choices, Out
from ._arrays import Array, Columns
from ._call import Method, Shape, call, call_on_several, prepare
from ._native import make_continuous


class DecomposeResult(NamedTuple):
    """Scale, then rotate, then translate. `shear` is the most that is lost of any column."""

    translation: Array
    rotation: Array
    scale: Array
    shear: Array


def decompose(
    a: ArrayLike,
    *,
    dim: Literal[2, 3] | None = None,
    continuous: bool = False,
    scalar_first: bool = False,
    shape: Shape = None,
    columns: Columns = None,
    dtype: DTypeLike | None = None,
    device: str = "auto",
    out: Out = None,
) -> DecomposeResult:
    """Takes apart 3D transforms (4x4, 3x4 or 3x3) and 2D ones (3x3, 2x3 or 2x2).

    Any translation is the last column. A 3x3 matrix is 3D, unless it could be a 2D transform that
    translates: then `dim` must say which it is. In 2D, `rotation` is an angle in radians.

    The rotation is the closest to the columns brought to unit length, so it is a unit quaternion
    under shear and at zero scales too. For a mirror, the x scale is negative. A last row of
    (0, 0, 0, w) is divided out. Any other gives NaN, and a LossWarning. With `continuous`, the
    rotations do not jump along the last leading axis.

    >>> decompose([[5, 0, 0, 1], [0, 0, -2, -2], [0, 0.5, 0, 3]]).scale.round(9)
    array([5. , 0.5, 2. ])
    """
    choices = Choices("decompose", device, dim=dim, scalar_first=bool(scalar_first))
    parts = DecomposeResult(*call(choices, a, shape, columns, dtype, out))
    if continuous:
        _make_continuous(parts.rotation, parts.shear.shape)
    return parts


def closest_rotation(
    a: ArrayLike,
    *,
    previous: ArrayLike | None = None,
    method: Method = "direct",
    shape: Shape = None,
    columns: Columns = None,
    dtype: DTypeLike | None = None,
    device: str = "auto",
    out: Out = None,
) -> Array:
    """The rotation nearest to each 3x3 or 2x2 matrix in the Frobenius norm, even to a mirror.

    Where many are equally near, it gives the one nearest to `previous`, or else the one that turns
    least.
    """
    return _near(
        Choices("closest_rotation", device, (("method", method),)),
        a,
        previous,
        shape,
        columns,
        dtype,
        out,
    )


def closest_quat(
    a: ArrayLike,
    *,
    continuous: bool = False,
    scalar_first: bool = False,
    previous: ArrayLike | None = None,
    method: Method = "direct",
    shape: Shape = None,
    columns: Columns = None,
    dtype: DTypeLike | None = None,
    device: str = "auto",
    out: Out = None,
) -> Array:
    """The closest rotation as a unit quaternion, as `previous` is. A 2x2 matrix turns about z.

    With `continuous`, signs are chosen so that they do not flip along the last leading axis.
    """
    q = _near(
        Choices("closest_quat", device, (("method", method),), scalar_first=bool(scalar_first)),
        a,
        previous,
        shape,
        columns,
        dtype,
        out,
    )
    if continuous:
        _make_continuous(q, q.shape[:-1])
    return q


def rotation_derivative(
    a: ArrayLike,
    d: ArrayLike,
    *,
    dtype: DTypeLike | None = None,
    device: str = "auto",
    out: Out = None,
) -> Array:
    """How fast `closest_rotation` changes as `a` moves along `d`. The two are broadcast together.

    It is finite at equal singular values, the identity included. The map is its own adjoint: with a
    loss's gradient by the rotation as `d`, this is its gradient by `a`.
    """
    return call_on_several(Choices("rotation_derivative", device), [a, d], dtype, out)[0]


def _near(
    choices: Choices,
    a: ArrayLike,
    previous: ArrayLike | None,
    shape: Shape,
    columns: Columns,
    dtype: DTypeLike | None,
    out: Out,
) -> Array:
    if previous is None:
        return call(choices, a, shape, columns, dtype, out)[0]
    op, items = prepare(choices, a, shape, columns, dtype, out)
    near = choices._replace(name=f"{choices.name}_near")
    return call_on_several(near, [items, previous], op.dtype, out)[0]


def _make_continuous(rotations: Array, leading: tuple[int, ...]) -> None:
    flat = np.require(rotations, requirements=["C", "A"]).reshape(-1)
    make_continuous(flat, leading, math.prod(rotations.shape[len(leading) :]))
    rotations[...] = flat.reshape(rotations.shape)
