"""Runs a matrix operation on arrays of any type and strides, with no copy of the whole."""

import math
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.lib.stride_tricks import as_strided
from numpy.typing import NDArray

from ._arrays import float32
from ._native import MatrixKernel

Array = NDArray[Any]
Out = Array | Sequence[Array | None] | None
Method = Literal["direct", "reproducible"]
SINGLE, DOUBLE = np.dtype(np.float32), np.dtype(np.float64)

# What must be copied goes this many items at a time.
PIECE = 1 << 15


class Operation(NamedTuple):
    kernel: MatrixKernel
    dtype: np.dtype[Any]
    item_dimensions: int
    output_shapes: list[tuple[int, ...]]
    lower_only: bool


@lru_cache(maxsize=256)
def operation(
    name: str,
    item: tuple[int, ...],
    dtype: np.dtype[Any],
    signed: bool = False,
    rcond: float | None = None,
    packed: str | None = None,
    method: str = "direct",
) -> Operation:
    """The catalogue's operation of that name, on items of that shape."""
    if dtype not in (SINGLE, DOUBLE):
        raise ValueError(f"dtype must be float32 or float64, not {dtype}")
    kernel = MatrixKernel(name, item, dtype == DOUBLE, signed, rcond, packed)
    if method == "reproducible":
        kernel = kernel.reproducible()
    elif method != "direct":
        raise ValueError(f"method must be 'direct' or 'reproducible', not {method!r}")
    shapes = [tuple(shape) for shape in kernel.output_shapes()]
    return Operation(kernel, dtype, len(item), shapes, name.startswith("eig") and not packed)


def apply(
    op: Operation, inputs: list[Array], device: str, out: Out = None
) -> tuple[list[Array], bool]:
    """The outputs for inputs of one shape, and whether any item came out as NaN."""
    leading = inputs[0].shape[: -op.item_dimensions]
    if out is None:
        outputs = [np.empty(leading + shape, op.dtype) for shape in op.output_shapes]
    else:
        outputs = _outputs(op, leading, out)
        inputs = [a.copy() if any(_crosses(a, o, leading) for o in outputs) else a for a in inputs]

    if out is None or all(_is_free(o, inputs) for o in outputs):
        found = _where_they_lie(op, inputs, leading)
        if found:
            has_nan = found[0].run(device, found[1], outputs)
            # NaN in the unread triangle must not matter, and the pieces leave that out.
            if not (has_nan and op.lower_only):
                return outputs, has_nan

    has_nan = False
    for piece in _pieces(leading):
        results = [
            o[piece] if _is_free(o[piece], inputs) else np.empty(o[piece].shape, op.dtype)
            for o in outputs
        ]
        has_nan |= op.kernel.run(device, [_converted(op, a[piece]) for a in inputs], results)
        for output, result in zip(outputs, results, strict=True):
            output[piece] = result
    return outputs, has_nan


def _outputs(op: Operation, leading: tuple[int, ...], out: Out) -> list[Array]:
    given = list(out) if isinstance(out, tuple | list) else [out]
    if len(given) != len(op.output_shapes):
        raise ValueError(f"out must be {len(op.output_shapes)} array(s), not {len(given)}")
    outputs: list[Array] = []
    for array, item in zip(given, op.output_shapes, strict=True):
        output = np.empty(leading + item, op.dtype) if array is None else array
        if not isinstance(output, np.ndarray) or output.dtype != op.dtype:
            found = getattr(output, "dtype", type(output).__name__)
            raise TypeError(f"out must hold arrays of {op.dtype}, as dtype= says, not {found}")
        if output.shape != leading + item:
            raise ValueError(f"out needs an array of shape {leading + item}, not {output.shape}")
        if not output.flags.writeable:
            raise ValueError("out has an array that is read-only")
        if any(np.shares_memory(output, other) for other in outputs):
            raise ValueError("out has arrays that overlap")
        outputs.append(output)
    return outputs


def _crosses(a: Array, output: Array, leading: tuple[int, ...]) -> bool:
    """Whether an item of the output may lie over another item of `a`."""
    places = [(x.ctypes.data, x.strides[: len(leading)]) for x in (a, output)]
    return places[0] != places[1] and np.shares_memory(a, output)


def _is_free(output: Array, inputs: list[Array]) -> bool:
    """Whether a kernel can write to it directly."""
    return output.flags.carray and not any(np.may_share_memory(output, a) for a in inputs)


def _where_they_lie(
    op: Operation, inputs: list[Array], leading: tuple[int, ...]
) -> tuple[MatrixKernel, list[Array]] | None:
    """A kernel that reads the inputs with no copy, and the memory that it takes."""
    for a in inputs:
        if a.dtype != op.dtype or not (a.flags.c_contiguous and a.flags.aligned):
            break
    else:
        return op.kernel, inputs
    if len(inputs) > 1 or a.dtype != op.dtype or not a.flags.aligned or op.item_dimensions != 2:
        return None
    strides = [stride // a.itemsize for stride in a.strides]
    if not leading or any(
        strides[i] != strides[i + 1] * leading[i + 1] for i in range(len(leading) - 1)
    ):
        return None
    kernel = op.kernel.strided(strides[-3:])
    reach = 1 + sum(stride * (length - 1) for stride, length in zip(strides, a.shape, strict=True))
    return (kernel, [as_strided(a, (reach,), (a.itemsize,))]) if kernel else None


def _pieces(leading: tuple[int, ...]) -> Iterator[tuple[Any, ...]]:
    """Indices that between them take every item once."""
    if math.prod(leading) <= PIECE:
        yield (...,)
    elif (step := PIECE // math.prod(leading[1:])) > 0:
        yield from ((slice(first, first + step),) for first in range(0, leading[0], step))
    else:
        yield from ((first, *rest) for first in range(leading[0]) for rest in _pieces(leading[1:]))


def _converted(op: Operation, a: Array) -> Array:
    a = np.tril(a) if op.lower_only else a
    if op.dtype == DOUBLE:
        return np.require(a, DOUBLE, ["C", "A"])
    advice = "rescale it, or pass dtype=np.float64"
    try:
        narrow = np.require(float32(a, "a"), None, "A")
    except ValueError as error:
        raise ValueError(f"{error}: {advice}") from None
    # One tiny entry is below its neighbours' rounding, but a whole matrix of them would be lost.
    if a.dtype.kind == "f" and a.itemsize > 4:
        tiny, axes = np.finfo(np.float32).tiny, tuple(range(-op.item_dimensions, 0))
        first = narrow[..., 0, 0] if op.item_dimensions == 2 else narrow[..., 0]
        largest = np.abs(a[np.abs(first) < tiny]).max(axis=axes, initial=0)
        if np.any((largest > 0) & (largest < tiny)):
            raise ValueError(
                f"a has a matrix all below 1.2e-38, which float32 cannot hold: {advice}"
            )
    return narrow
