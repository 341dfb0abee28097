"""Runs a matrix operation on arrays of any type and strides, with no copy of the whole."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.lib.stride_tricks import as_strided
from numpy.typing import DTypeLike

from ._arrays import Array, Names, has_meaning, is_ready, pieces, ready
from ._loss import warn
from ._native import Findings, MatrixPlan

Out = Array | Sequence[Array | None] | None
SINGLE, DOUBLE = np.dtype(np.float32), np.dtype(np.float64)


class Choices(NamedTuple):
    """The manifest's name for an operation, and what the caller's keywords say of it."""

    name: str
    device: str
    # Each by its name in the manifest. None is the default.
    settings: tuple[tuple[str, str | float | None], ...] = ()
    packed: str | None = None
    triangle: str | None = None
    shape: str | None = None
    dim: int | None = None
    is_double: bool | None = None
    scalar_first: bool = False


class Operation(NamedTuple):
    plan: MatrixPlan
    dtype: np.dtype[Any]
    leading: tuple[int, ...]
    item: tuple[int, ...]
    output_shapes: list[tuple[int, ...]]
    # Whether the first input is to be made symmetric, from a named half.
    is_mirrored: bool


@lru_cache(maxsize=256)
def operation(choices: Choices, shape: tuple[int, ...], names: Names, is_single: bool) -> Operation:
    plan = MatrixPlan(choices, shape, names, is_single)
    leading, dtype = tuple(plan.leading), DOUBLE if plan.is_double else SINGLE
    shapes = [leading + tuple(item) for item in plan.output_shapes()]
    return Operation(plan, dtype, leading, tuple(plan.item), shapes, choices.triangle is not None)


def is_double(dtype: DTypeLike | None, out: Out) -> bool | None:
    """The precision that the caller chose, if any."""
    if dtype is None:
        given = [] if out is None else out if isinstance(out, tuple | list) else [out]
        kinds = (array.dtype for array in given if isinstance(array, np.ndarray))
        return next((kind == DOUBLE for kind in kinds if kind in (SINGLE, DOUBLE)), None)
    if np.dtype(dtype) not in (SINGLE, DOUBLE):
        raise ValueError(f"dtype must be float32 or float64, not {np.dtype(dtype)}")
    return np.dtype(dtype) == DOUBLE


def outputs_for(op: Operation, out: Out) -> list[Array]:
    if out is None:
        return [np.empty(shape, op.dtype) for shape in op.output_shapes]
    given = list(out) if isinstance(out, tuple | list) else [out]
    if len(given) != (count := len(op.output_shapes)):
        wanted = "one array" if count == 1 else f"{count} arrays"
        raise ValueError(f"out must be {wanted}, not {len(given)}")
    outputs: list[Array] = []
    for array, shape in zip(given, op.output_shapes, strict=True):
        output = np.empty(shape, op.dtype) if array is None else array
        if not isinstance(output, np.ndarray) or np.ma.isMA(output) or has_meaning(output):
            raise TypeError(f"out must hold plain arrays, and not a {type(output).__name__}")
        if output.dtype != op.dtype:
            raise TypeError(f"out must hold {op.dtype}, as the results do, not {output.dtype}")
        if output.shape != shape:
            raise ValueError(f"out needs an array of shape {shape}, not {output.shape}")
        if not output.flags.writeable:
            raise ValueError("out has an array that is read-only")
        if any(np.shares_memory(output, other) for other in outputs):
            raise ValueError("out has arrays that overlap")
        outputs.append(output)
    return outputs


def apply(op: Operation, inputs: list[Array], outputs: list[Array], is_callers: bool) -> None:
    """Fills the outputs. If they are the caller's own, a refusal of the input leaves them alone."""
    if is_callers:
        if op.plan.may_refuse or any(a.itemsize > op.dtype.itemsize for a in inputs):
            first = 0
            for piece in pieces(op.leading):
                items, *_ = _all_converted(op, inputs, piece)
                op.plan.check(first, items)
                first += items.size // math.prod(op.item)
        inputs = [a.copy() if any(_crosses(op, a, o) for o in outputs) else a for a in inputs]
    findings = Findings()
    if not run(op, inputs, outputs, findings, is_callers):
        warn(op.plan.warnings(findings))


def run(
    op: Operation,
    inputs: list[Array],
    outputs: list[Array],
    findings: Findings | None,
    shares: bool,
) -> bool:
    """Tells whether every result is finite. The outputs may lie over the inputs if `shares`."""

    def is_free(output: Array) -> bool:
        return is_ready(output, op.dtype) and not (
            shares and any(np.may_share_memory(output, a) for a in inputs)
        )

    if op.plan.is_plain and all(map(is_free, outputs)):
        if all(is_ready(a, op.dtype) for a in inputs):
            return op.plan.run(inputs, outputs, findings)
        if len(inputs) == 1 and _run_strided(op, inputs[0], outputs):
            return True

    is_finite = True
    for piece in pieces(op.leading):
        targets = [output[piece] for output in outputs]
        results = [t if is_free(t) else np.empty(t.shape, op.dtype) for t in targets]
        is_finite &= op.plan.run(_all_converted(op, inputs, piece), results, findings)
        for target, result in zip(targets, results, strict=True):
            if target is not result:
                target[...] = result
    return is_finite


def _crosses(op: Operation, a: Array, output: Array) -> bool:
    """Whether an item of the output may lie over another item of `a`."""
    places = [(x.ctypes.data, x.strides[: len(op.leading)]) for x in (a, output)]
    return places[0] != places[1] and np.shares_memory(a, output)


def _run_strided(op: Operation, a: Array, outputs: list[Array]) -> bool | None:
    """Reads `a` where it lies, if a view can."""
    if a.dtype != op.dtype or not a.flags.aligned or len(op.item) != 2 or not op.leading:
        return None
    strides = [stride // a.itemsize for stride in a.strides]
    if any(strides[i] != strides[i + 1] * op.leading[i + 1] for i in range(len(op.leading) - 1)):
        return None
    reach = 1 + sum(stride * (length - 1) for stride, length in zip(strides, a.shape, strict=True))
    if min(strides) < 0:
        return None
    return op.plan.run_strided(strides[-3:], as_strided(a, (reach,), (a.itemsize,)), outputs)


def _all_converted(op: Operation, inputs: list[Array], piece: tuple[Any, ...]) -> list[Array]:
    return [
        _converted(op, a[piece], a.ndim - len(op.leading), op.is_mirrored and at == 0)
        for at, a in enumerate(inputs)
    ]


def _converted(op: Operation, a: Array, rank: int, is_mirrored: bool) -> Array:
    remedy = "rescale it" if op.dtype == DOUBLE else "rescale it, or compute in float64, on the CPU"
    try:
        with np.errstate(all="ignore", over="raise"):
            # What is too large in the unread half must not matter.
            if is_mirrored and a.itemsize > op.dtype.itemsize:
                a = np.array(a, DOUBLE, order="C")
                op.plan.symmetrize(a)
            converted = ready(a, op.dtype)
    except FloatingPointError:
        raise ValueError(f"a has a value that {op.dtype} cannot hold: {remedy}") from None
    # One tiny entry is below its neighbours' rounding, but a whole matrix of them would be lost.
    if a.dtype.kind == "f" and a.itemsize > converted.itemsize:
        tiny, axes = np.finfo(op.dtype).tiny, tuple(range(-rank, 0))
        first = converted[..., 0, 0] if rank == 2 else converted[..., 0]
        largest = np.abs(a[np.abs(first) < tiny]).max(axis=axes, initial=0)
        if np.any((largest > 0) & (largest < tiny)):
            raise ValueError(
                f"a has a matrix all below {tiny:.1e}, which {op.dtype} cannot hold: {remedy}"
            )
    return converted
