"""Rigid fits and planes, for sets of points."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import as_strided
from numpy.typing import ArrayLike, DTypeLike

from ._apply import DOUBLE, SINGLE, is_double
from ._arrays import Array, Columns, Names, real, table
from ._call import is_single
from ._native import PointsPlan, check_same_order, check_vectors

Indices = ArrayLike | Sequence[ArrayLike] | None


class FitResult(NamedTuple):
    """A target is near `scale * rotation @ source + translation`.

    `values` are the signed singular values of the sets' covariance. If the last two sum to nearly
    zero, many rotations fitted equally well.
    """

    rotation: Array
    translation: Array
    scale: Array
    rms: Array
    values: Array


class PlaneResult(NamedTuple):
    """The first of the `variances` is along the normal, and the others ascend."""

    normal: Array
    centre: Array
    variances: Array


def fit(
    source: ArrayLike,
    target: ArrayLike,
    weights: ArrayLike | None = None,
    scale: bool = False,
    previous: ArrayLike | None = None,
    *,
    indices: Indices = None,
    lengths: ArrayLike | None = None,
    columns: Columns = None,
    dtype: DTypeLike | None = None,
    device: str = "auto",
) -> FitResult:
    """The rotation and translation that best take each set of points to another, with no mirror.

    Sets have shape (..., n, 3) or (..., n, 2), and the two are broadcast together, as are `weights`
    of shape (..., n). Or they are `indices` into one list of points: an array (..., k), or lists of
    any lengths. With `lengths`, sets follow each other in the flat indices, or else in the points.

    Where many rotations fit equally well, as for points on a line, it gives the nearest to
    `previous`, or else the one that turns least. So does a set with no weight. A set that holds NaN
    or infinity gives NaN, unless that point has no weight.

    >>> fit([[0, 0], [1, 0]], [[5, 5], [5, 7]], scale=True).rotation.round()
    array([[ 0., -1.],
           [ 1.,  0.]])
    """
    sources, source_names = _points(source, "source", columns)
    targets, target_names = _points(target, "target", columns)
    check_same_order("target", source_names, target_names)
    pair = sources, targets
    if pair[0].shape[-2:] != pair[1].shape[-2:]:
        raise ValueError(f"source has shape {pair[0].shape}, but target has {pair[1].shape}")
    shape = np.broadcast_shapes(*(points.shape for points in pair))
    precision = is_double(dtype, None), all(map(is_single, pair))
    plan = PointsPlan((False, bool(scale)), shape, _lists(indices, lengths), precision, device)
    square = (*plan.records()[1][:-1], shape[-1], shape[-1])
    inputs = [
        *(np.broadcast_to(points, shape) for points in pair),
        None if weights is None else _each(weights, "weights", shape[:-1], 1),
        None if previous is None else _each(previous, "previous", square, 2),
    ]
    return FitResult(*_run(plan, [*inputs, None]))


def fit_plane(
    points: ArrayLike,
    neighbours: Indices = None,
    viewpoint: ArrayLike | None = None,
    *,
    lengths: ArrayLike | None = None,
    columns: Columns = None,
    dtype: DTypeLike | None = None,
    device: str = "auto",
) -> PlaneResult:
    """The plane that is nearest to each set of points, or in 2D the line.

    Sets are as for `fit`, with `neighbours` as the indices. Normals face the `viewpoint`, if there
    is one. A set that is empty, or holds NaN or infinity, gives NaN.
    """
    given, _ = _points(points, "points", columns)
    precision = is_double(dtype, None), is_single(given)
    plan = PointsPlan((True, False), given.shape, _lists(neighbours, lengths), precision, device)
    eye = None if viewpoint is None else real(viewpoint, "viewpoint")
    return PlaneResult(*_run(plan, [given, None, None, None, eye]))


def _points(values: ArrayLike, name: str, columns: Columns) -> tuple[Array, Names]:
    array, names = table(values, name, columns)
    check_vectors(name, array.shape, names)
    return array, names


def _each(values: ArrayLike, name: str, shape: tuple[int, ...], rank: int) -> Array:
    array = real(values, name)
    if array.shape[-rank:] != shape[-rank:] or np.broadcast_shapes(array.shape, shape) != shape:
        raise ValueError(f"{name} has shape {array.shape}, but must have {shape}")
    return np.broadcast_to(array, shape)


def _lists(indices: Indices, lengths: ArrayLike | None) -> list[Array | None]:
    """Lists of unequal lengths are joined."""
    is_nested = isinstance(indices, list | tuple) or getattr(indices, "dtype", None) == np.object_
    if is_nested and lengths is None:
        rows = [np.asarray(row) for row in indices]  # type: ignore[union-attr]
        if rows and all(row.ndim == 1 for row in rows):
            filled = [row for row in rows if row.size] or [np.zeros(0, int)]
            indices, lengths = np.concatenate(filled), [row.size for row in rows]
    arrays = [None if given is None else np.asarray(given) for given in (indices, lengths)]
    if any(array is not None and array.size and array.dtype.kind not in "iu" for array in arrays):
        raise TypeError("indices and lengths must be integers")
    return [None if array is None else np.require(array, np.int64, ["C", "A"]) for array in arrays]


def _run(plan: PointsPlan, inputs: list[Array | None]) -> list[Array]:
    """The results are views of one array, which has a record for each set."""
    has_doubles, shape, fields = plan.records()
    records = np.empty(shape, DOUBLE if has_doubles else SINGLE)
    try:
        with np.errstate(over="raise"):
            ready = [a if a is None else np.require(a, records.dtype, ["C", "A"]) for a in inputs]
    except FloatingPointError:
        raise ValueError(f"the input has a value that {records.dtype} cannot hold") from None
    plan.run(ready, records)
    return [
        as_strided(
            records[..., first:],
            (*shape[:-1], *item),
            (*records.strides[:-1], *(step * records.itemsize for step in steps)),
        )
        for _, item, first, steps in fields
    ]
