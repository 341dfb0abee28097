"""The keywords that every matrix function takes."""

import operator
from collections.abc import Sequence
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from ._apply import Choices, Operation, Out, apply, is_double, operation, outputs_for
from ._arrays import Array, Columns, real, table
from ._native import reads_values

Method = Literal["direct", "reproducible"]
Shape = str | tuple[int, int] | None


def prepare(
    choices: Choices,
    a: ArrayLike,
    shape: Shape,
    columns: Columns,
    dtype: DTypeLike | None,
    out: Out,
) -> tuple[Operation, Array]:
    """The operation, and `a` as its items."""
    given, names = table(a, "a", columns)
    if shape is not None or dtype is not None or out is not None:
        if not isinstance(shape, str | None):
            shape = "x".join(str(operator.index(length)) for length in shape)
        choices = choices._replace(shape=shape, is_double=is_double(dtype, out))
    op = operation(choices, given.shape, names, is_single(given))
    return op, given.reshape(op.leading + op.item)


def call(
    choices: Choices,
    a: ArrayLike,
    shape: Shape,
    columns: Columns,
    dtype: DTypeLike | None,
    out: Out,
) -> list[Array]:
    if type(a) is np.ndarray and shape is columns is dtype is out is None and a.dtype.char in "fd":
        plan = operation(choices, a.shape, None, a.itemsize == 4).plan
        if (results := plan.run_whole(a)) is not None:
            return results
    op, items = prepare(choices, a, shape, columns, dtype, out)
    outputs = outputs_for(op, out)
    apply(op, [items], outputs, out is not None)
    return outputs


def call_on_several(
    choices: Choices, given: Sequence[ArrayLike], dtype: DTypeLike | None, out: Out
) -> list[Array]:
    """The inputs' leading dimensions are broadcast together."""
    arrays = [real(array, f"argument {at}") for at, array in enumerate(given, 1)]
    choices = choices._replace(is_double=is_double(dtype, out))
    is_row = choices.packed is not None or reads_values(choices.name)
    first = arrays[0].shape[-1:] * (1 if is_row else 2)
    are_single = all(map(is_single, arrays))
    items = [
        tuple(item) for item in operation(choices, first, None, are_single).plan.input_shapes()
    ]
    for at, (array, item) in enumerate(zip(arrays, items, strict=True), 1):
        if array.shape[-len(item) :] != item:
            raise ValueError(
                f"argument {at} must end alike, in {item}, and has shape {array.shape}"
            )
    pairs = list(zip(arrays, items, strict=True))
    leading, *others = dict.fromkeys(array.shape[: -len(item)] for array, item in pairs)
    if others:
        leading = np.broadcast_shapes(leading, *others)
        arrays = [np.broadcast_to(array, leading + item) for array, item in pairs]
    op = operation(choices, leading + first, None, are_single)
    outputs = outputs_for(op, out)
    apply(op, arrays, outputs, out is not None)
    return outputs


def is_single(array: Array) -> bool:
    return array.dtype.kind == "f" and array.itemsize <= 4


def number(value: float | None) -> float | None:
    """A setting that may have come as any kind of number."""
    return None if value is None else float(value)
