"""The keywords that every matrix function takes."""

import operator
from typing import Literal

from numpy.typing import ArrayLike, DTypeLike

from ._apply import Choices, Operation, Out, apply, is_double, operation, outputs_for
from ._arrays import Array, Columns, table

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
    transposed: bool = False,
) -> list[Array]:
    op, items = prepare(choices, a, shape, columns, dtype, out)
    outputs = outputs_for(op, out)
    apply(op, [items.swapaxes(-1, -2) if transposed else items], outputs, out is not None)
    return outputs


def is_single(array: Array) -> bool:
    return array.dtype.kind == "f" and array.itemsize <= 4
