"""From whatever callers pass to plain arrays, and those in pieces."""

import math
from collections.abc import Iterator, Sequence
from itertools import chain, product
from operator import mul
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import as_strided
from numpy.typing import ArrayLike, DTypeLike, NDArray

from ._native import find_columns, gather, widen_halves

Array = NDArray[Any]
Columns = Sequence[str | int] | str | None
# A table's column names, and whether the caller chose them.
Names = tuple[tuple[str, ...], bool] | None

# What must be copied goes this many items at a time.
PIECE = 1 << 15


def real(values: ArrayLike, name: str) -> Array:
    """Refuses what would lose a part of its meaning as bare numbers."""
    if type(values) is not np.ndarray:
        for part in parts(values):
            if np.ma.is_masked(part):
                raise TypeError(f"{name} has masked values: fill them first, with NaN if you like")
            if is_lazy(part):
                raise TypeError(
                    f"{name} is a lazy {type(part).__name__}, which would be computed whole: pass "
                    "`.compute()` of it if it fits in memory, or else work a chunk at a time, with "
                    "`map_blocks` or `xarray.apply_ufunc`"
                )
            if has_meaning(part):
                raise TypeError(
                    f"{name} is a {type(part).__name__}, whose units or meaning would be lost: "
                    "pass its bare numbers"
                )
    array = np.asarray(values)
    if array.dtype.kind not in "fiu":
        raise TypeError(f"{name} must hold floats or integers, not {array.dtype}")
    return array


def parts(values: object) -> Iterator[object]:
    """All that lies in nested lists and tuples, but for plain numbers."""
    level = [values]
    # No array has more dimensions, and a list may hold itself.
    for _ in range(65):
        kinds = set(map(type, level)) - {int, float}
        if not kinds <= {list, tuple}:
            yield from (part for part in level if not isinstance(part, list | tuple))
        if not any(issubclass(kind, list | tuple) for kind in kinds):
            return
        level = list(chain.from_iterable(p for p in level if isinstance(p, list | tuple)))


def is_lazy(array: Any) -> bool:
    """Whether it is Dask's, or is xarray's and has yet to be computed or read from its file."""
    has_graph = hasattr(type(array), "__dask_graph__") and array.__dask_graph__() is not None
    return has_graph or (hasattr(type(array), "_in_memory") and not array._in_memory)


def has_meaning(array: object) -> bool:
    """Whether it has units, or is a subclass with rules of its own for NumPy's functions."""
    kind = type(array)
    if issubclass(kind, np.ndarray):
        return kind.__array_function__ is not np.ndarray.__array_function__
    return hasattr(kind, "units") or hasattr(kind, "unit")


def table(values: Any, name: str, columns: Columns) -> tuple[Array, Names]:
    """The chosen columns of a data frame, a structured array or an array, and their names."""
    if type(values) is np.ndarray and columns is None:
        return real(values, name), None
    fields = getattr(getattr(values, "dtype", None), "names", None)
    labels = list(fields or getattr(values, "columns", ()))
    names = tuple(labels) if labels and all(isinstance(x, str) for x in labels) else None
    if columns is None:
        return real(values, name), names and (names, False)
    chosen = columns.split(",") if isinstance(columns, str) else [str(x) for x in columns]
    if names is None:
        array = np.atleast_1d(real(values, name))
        return array[..., find_columns(name, chosen, None, array.shape[-1])], None
    found = tuple(names[at] for at in find_columns(name, chosen, names, len(names)))
    return np.stack([real(values[label], name) for label in found], axis=-1), (found, True)


def check_width(array: Array, name: str, width: int) -> None:
    if array.shape[-1:] != (width,):
        raise ValueError(f"{name} must have shape (..., {width}), not {array.shape}")


def pieces(leading: tuple[int, ...]) -> Iterator[tuple[Any, ...]]:
    """Indices that between them take every item once, in order."""
    if math.prod(leading) <= PIECE:
        yield (...,)
    elif (step := PIECE // math.prod(leading[1:])) > 0:
        yield from ((slice(first, first + step),) for first in range(0, leading[0], step))
    else:
        yield from ((first, *rest) for first in range(leading[0]) for rest in pieces(leading[1:]))


def is_ready(array: Array, dtype: DTypeLike) -> bool:
    """Whether a kernel can take it with no copy."""
    return bool(array.dtype == dtype and array.flags.c_contiguous and array.flags.aligned)


def flat(array: Array, dtype: DTypeLike) -> Array:
    """Copies only what is not ready."""
    return ready(array, dtype).reshape(-1)


def are_floats(array: Array) -> bool:
    """Whether `floats` takes it with no copy."""
    return is_ready(array, np.float32) or is_ready(array, np.float64)


def floats(array: Array) -> Array:
    """Flat, and in the shorter of the two types that holds it."""
    return flat(array, np.float32 if np.can_cast(array.dtype, np.float32) else np.float64)


def ready(array: Array, dtype: DTypeLike) -> Array:
    """NumPy takes short rows, and float16, a number at a time. So those go another way."""
    if not array.flags.c_contiguous and array.size > 1024:
        array = _gathered(array)
    if array.dtype == np.float16 and is_ready(array, np.float16):
        singles = np.empty(array.shape, np.float32)
        widen_halves(array.reshape(-1).view(np.uint16), singles.reshape(-1))
        array = singles
    return array if is_ready(array, dtype) else np.require(array, dtype, ["C", "A"])


def _gathered(array: Array) -> Array:
    """A contiguous copy, if all dimensions but a few short ones count as one."""
    shape, strides, size = array.shape, array.strides, array.itemsize
    rank = next((at for at in range(array.ndim) if math.prod(shape[at + 1 :]) <= 16), 0) + 1
    is_a_row = all(strides[at] == strides[at + 1] * shape[at + 1] for at in range(rank - 1))
    if not is_a_row or min(strides) < 0 or size not in (1, 2, 4, 8):
        return array
    reach = sum(stride * (length - 1) for stride, length in zip(strides, shape, strict=True))
    first = array[(slice(1),) * array.ndim].reshape(1).view(np.uint8)
    places = [sum(map(mul, at, strides[rank:])) for at in product(*map(range, shape[rank:]))]
    copy = np.empty(shape, array.dtype)
    source = as_strided(first, (reach + size,), (1,))
    gather(source, strides[rank - 1], places, size, copy.reshape(-1).view(np.uint8))
    return copy
