"""Rotations, and the parts of transforms. Quaternions are x, y, z, w, with w >= 0."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from ._apply import Array, Method, Out, apply, operation
from ._arrays import check_shape, real
from ._linalg import of_squares, squares
from ._loss import warn
from ._native import NOT_AFFINE


class DecomposeResult(NamedTuple):
    """Scale, then rotate, then translate. `shear` is the share of the 3x3 part that is lost."""

    translation: Array
    rotation: Array
    scale: Array
    shear: Array


def decompose(
    a: ArrayLike, *, dtype: DTypeLike = np.float32, device: str = "auto", out: Out = None
) -> DecomposeResult:
    """Takes apart (..., 4, 4), (..., 3, 4) or (..., 3, 3), with any translation in the last column.

    The rotation is the closest to the columns brought to unit length, so it is a unit quaternion
    under shear and at zero scales too. For a mirror, the x scale is negative. A last row of
    (0, 0, 0, w) is divided out. Any other gives NaN, and a LossWarning.

    >>> decompose([[5, 0, 0, 1], [0, 0, -2, -2], [0, 0.5, 0, 3]]).scale
    array([5. , 0.5, 2. ], dtype=float32)
    """
    given = real(a, "a")
    if given.shape[-2:] == (4, 3):
        raise ValueError(
            "a has shape (..., 4, 3): if the translation is its last row, it is transposed"
        )
    check_shape(given, "a", (4, 4), (3, 4), (3, 3))
    parts, has_nan = apply(
        operation("decompose", given.shape[-2:], np.dtype(dtype)), [given], device, out
    )
    if has_nan:
        refused = np.flatnonzero(np.isnan(parts[3]) & np.isfinite(given).all(axis=(-2, -1)))
        tally = (len(refused), int(refused[:1].sum()))
        warn(
            tally,
            parts[3].shape,
            "matrices that are projective or transposed",
            NOT_AFFINE.replace("its", "Its", 1),
        )
    return DecomposeResult(*parts)


def closest_rotation(
    a: ArrayLike,
    *,
    method: Method = "direct",
    dtype: DTypeLike = np.float32,
    device: str = "auto",
    out: Out = None,
) -> Array:
    """The rotation nearest to each 3x3 or 2x2 matrix in the Frobenius norm, even to a mirror."""
    return of_squares("closest-rotation", a, dtype, device, out, method=method)[0]


def closest_quat(
    a: ArrayLike,
    *,
    method: Method = "direct",
    dtype: DTypeLike = np.float32,
    device: str = "auto",
    out: Out = None,
) -> Array:
    """The same as a unit quaternion. A 2x2 matrix turns about z."""
    return of_squares("closest-quat", a, dtype, device, out, method=method)[0]


def rotation_derivative(
    a: ArrayLike,
    d: ArrayLike,
    *,
    dtype: DTypeLike = np.float32,
    device: str = "auto",
    out: Out = None,
) -> Array:
    """How fast `closest_rotation` changes as `a` moves along `d`. The two are broadcast together.

    It is finite at equal singular values, the identity included. The map is its own adjoint: with a
    loss's gradient by the rotation as `d`, this is its gradient by `a`.
    """
    both = [squares(a), squares(d, "d")]
    shape = np.broadcast_shapes(both[0].shape, both[1].shape)
    op = operation("rotation-derivative", shape[-2:], np.dtype(dtype))
    return apply(op, [np.broadcast_to(x, shape) for x in both], device, out)[0][0]
