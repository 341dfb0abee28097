"""Rigid fits and planes, for sets of points."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from operator import index
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from ._apply import DOUBLE, SINGLE, is_double
from ._arrays import Array, Columns, Names, parts, real, table
from ._call import is_single
from ._native import PointsPlan, check_same_order, check_vectors, fit_fields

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
    of shape (..., n). `indices` select sets from each of those: an array (..., k), or lists of any
    lengths. With `lengths`, sets follow each other in the flat indices, or else in the points.

    Where many rotations fit equally well, as for points on a line, it gives the nearest to
    `previous`, or else the one that turns least. So does a set with no weight. A set that holds NaN
    or infinity gives NaN, unless that point has no weight.

    >>> fit([[0, 0], [1, 0]], [[5, 5], [5, 7]], scale=True).rotation.round()
    array([[ 0., -1.],
           [ 1.,  0.]])
    """
    sources, source_names = _points(source, "source", columns)
    targets, target_names = _points(target, "target", columns)
    if source_names and target_names:
        check_same_order("target", source_names, target_names)
    lists = [sources, targets, _weights(weights)]
    precision = _precision(dtype), is_single(sources) and is_single(targets)
    plan = PointsPlan(lists, (*_lists(indices, lengths), None), bool(scale), precision, device)
    size = sources.shape[-1]
    guides = None if previous is None else _each(previous, "previous", plan, (size, size))
    return FitResult(*_run(plan, lists, guides, size))


def fit_plane(
    points: ArrayLike,
    neighbours: Indices = None,
    viewpoint: ArrayLike | None = None,
    *,
    nearest: int | None = None,
    weights: ArrayLike | None = None,
    lengths: ArrayLike | None = None,
    columns: Columns = None,
    dtype: DTypeLike | None = None,
    device: str = "auto",
) -> PlaneResult:
    """The plane that is nearest to each set of points, or in 2D the line.

    Sets and weights are as for `fit`, with `neighbours` as the indices. Those may end in padding,
    which is -1 or the number of points. Or each point's set is the `nearest` so many to it.

    Normals face the `viewpoint`, which is one point or one for each set. A set that is a line, is
    empty, or holds NaN or infinity, has a normal of NaN.
    """
    given, _ = _points(points, "points", columns)
    if nearest is not None and not (neighbours is None and lengths is None):
        raise ValueError("nearest finds the neighbours: give no neighbours or lengths with it")
    if nearest is not None and index(nearest) < 0:
        raise ValueError(f"nearest is {nearest}, and must be a count of points")
    lists, size = [given, None, _weights(weights)], given.shape[-1]
    precision = _precision(dtype), is_single(given)
    plan = PointsPlan(lists, (*_lists(neighbours, lengths), nearest), False, precision, device)
    guides = None if viewpoint is None else _each(viewpoint, "viewpoint", plan, (size,))
    return PlaneResult(*_run(plan, lists, guides, size))


def _precision(dtype: DTypeLike | None) -> bool | None:
    return None if dtype is None else is_double(dtype, None)


def _floats(array: Array) -> Array:
    array = np.asarray(array, SINGLE if is_single(array) else DOUBLE, "C")
    return array if array.flags.aligned else array.copy()


def _points(values: ArrayLike, name: str, columns: Columns) -> tuple[Array, Names]:
    array, names = table(values, name, columns)
    if names or array.shape[-1:] != (3,):
        check_vectors(name, array.shape, names)
    return _floats(array), names


def _weights(values: ArrayLike | None) -> Array | None:
    if values is None:
        return None
    if not any(map(np.ma.is_masked, parts(values))) and np.asarray(values).dtype == bool:
        return np.asarray(values, SINGLE, "C")
    return _floats(real(values, "weights"))


def _each(values: ArrayLike, name: str, plan: PointsPlan, item: tuple[int, ...]) -> Array:
    array, shape = real(values, name), (*plan.leading, *item)
    if array.shape[-len(item) :] != item or np.broadcast_shapes(array.shape, shape) != shape:
        raise ValueError(f"{name} has shape {array.shape}, but must have {shape}")
    return np.require(np.broadcast_to(array, shape), DOUBLE, ["C", "A"])


def _lists(indices: Indices, lengths: ArrayLike | None) -> tuple[Array | None, Array | None]:
    """Lists of unequal lengths are joined."""
    if indices is None and lengths is None:
        return None, None
    if any(map(np.ma.is_masked, parts([indices, lengths]))):
        raise TypeError("indices or lengths have masked values: leave those out, in lists")
    is_nested = isinstance(indices, list | tuple) or getattr(indices, "dtype", None) == np.object_
    if is_nested and lengths is None:
        rows = [np.asarray(row) for row in indices]  # type: ignore[union-attr]
        if rows and all(row.ndim == 1 for row in rows):
            filled = [row for row in rows if row.size] or [np.zeros(0, int)]
            indices, lengths = np.concatenate(filled), [row.size for row in rows]
    arrays = [None if given is None else np.asarray(given) for given in (indices, lengths)]
    if any(array is not None and array.size and array.dtype.kind not in "iu" for array in arrays):
        raise TypeError("indices and lengths must be integers")
    first, second = (a if a is None else np.require(a, np.int64, ["C", "A"]) for a in arrays)
    return first, second


@cache
def _places(is_plane: bool, size: int) -> list[Any]:
    """Of the results that are vectors or numbers, in a record."""
    fields = [(item, first) for _, item, first in fit_fields(is_plane, size) if len(item) < 2]
    return [(..., slice(first, first + size) if item else first) for item, first in fields]


def _run(
    plan: PointsPlan, lists: list[Array | None], guides: Array | None, size: int
) -> list[Array]:
    """The results are views of one array, which has a record for each set."""
    if plan.is_double:
        lists = [array if array is None else np.asarray(array, DOUBLE) for array in lists]
    records = plan.run(lists, guides)
    is_plane = lists[1] is None
    results = [records[place] for place in _places(is_plane, size)]
    if is_plane:
        return results
    return [
        records.reshape(*records.shape[:-1], 7, 4)[..., :size, :size].swapaxes(-1, -2),
        *results,
    ]
