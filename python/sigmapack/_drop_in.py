"""NumPy's functions for 2x2 and 3x3 matrices, which `sigmapack.linalg` offers."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy import linalg as _numpy

from ._apply import DOUBLE, SINGLE, Choices, operation, run
from ._arrays import Array

# NumPy does not export these.
_TUPLES: dict[str, Any] = {"svd": type(_numpy.svd([[1]])), "eigh": type(_numpy.eigh([[1]]))}
_NO_VALUE: Any = vars(np)["_NoValue"]

_HALVES = {"L": "lower", "l": "lower", "U": "upper", "u": "upper"}
_RESULTS = {"f": SINGLE} | dict.fromkeys("d?" + np.typecodes["AllInteger"], DOUBLE)


def svd(
    a: Any, full_matrices: bool = True, compute_uv: bool = True, hermitian: bool = False
) -> Any:
    """As `numpy.linalg.svd`."""
    theirs = partial(
        _numpy.svd, full_matrices=full_matrices, compute_uv=compute_uv, hermitian=hermitian
    )
    return _run(
        "svd" if compute_uv else "singular_values", a, theirs, "lower" if hermitian else None
    )


def svdvals(x: Any, /) -> Any:
    """As `numpy.linalg.svdvals`."""
    return _run("singular_values", x, _numpy.svdvals)


def eigh(a: Any, UPLO: Any = "L") -> Any:
    """As `numpy.linalg.eigh`."""
    theirs = partial(_numpy.eigh, UPLO=UPLO)
    return _run("eigh", a, theirs, _HALVES[UPLO]) if UPLO in tuple(_HALVES) else theirs(a)


def eigvalsh(a: Any, UPLO: Any = "L") -> Any:
    """As `numpy.linalg.eigvalsh`."""
    theirs = partial(_numpy.eigvalsh, UPLO=UPLO)
    return _run("eigvalsh", a, theirs, _HALVES[UPLO]) if UPLO in tuple(_HALVES) else theirs(a)


def pinv(a: Any, rcond: Any = None, hermitian: bool = False, *, rtol: Any = _NO_VALUE) -> Any:
    """As `numpy.linalg.pinv`."""
    theirs = partial(_numpy.pinv, rcond=rcond, hermitian=hermitian, rtol=rtol)
    given = _small(a)
    if given is None or (rcond is not None and rtol is not _NO_VALUE):
        return theirs(a)
    cut = rtol if rcond is None else rcond
    if cut is _NO_VALUE:
        cut = 1e-15
    elif cut is None:
        cut = given.shape[-1] * np.finfo(given.dtype).eps
    if np.ndim(cut) == 0 and 0 <= cut <= 1:
        return _run("pinv", given, theirs, "lower" if hermitian else None, float(cut))
    u, s, vh = svd(given, hermitian=hermitian)
    kept = s > np.asarray(cut)[..., None] * s[..., :1]
    inverse = np.divide(1, s, out=np.zeros_like(s), where=kept)
    return vh.swapaxes(-1, -2) @ (inverse[..., None] * u.swapaxes(-1, -2))


def det(a: Any) -> Any:
    """As `numpy.linalg.det`."""
    return _numpy.det(a) if _small(a) is None else _run("det", a, _numpy.det)[()]


def inv(a: Any) -> Any:
    """As `numpy.linalg.inv`."""
    return _run("inv", a, _numpy.inv)


def cond(x: Any, p: Any = None) -> Any:
    """As `numpy.linalg.cond`."""
    given = _small(x)
    if given is None or given.size == 0 or p not in (None, 2, -2, "fro", 1, -1, np.inf, -np.inf):
        return _numpy.cond(x, p)
    wide = given.astype(DOUBLE, copy=False)
    by_values = p in (None, 2, -2)
    op = operation(
        Choices("singular_values" if by_values else "inv", "cpu"), wide.shape, None, False
    )
    found = np.empty(op.output_shapes[0])
    run(op, [wide], [found], None, False)
    with np.errstate(all="ignore"):
        if by_values:
            ratio = found[..., -1] / found[..., 0] if p == -2 else found[..., 0] / found[..., -1]
        else:
            ratio = _numpy.norm(wide, p, axis=(-2, -1)) * _numpy.norm(found, p, axis=(-2, -1))
        result = np.asarray(ratio, _RESULTS[given.dtype.char])
    if (lost := ~np.isfinite(result)).any():
        result[lost] = _numpy.cond(given[lost], p)
    return result[()]


def _small(a: Any) -> Array | None:
    """The array, if the kernels can take it. A subclass or another library's keeps its own ways."""
    if type(a) is not np.ndarray and (
        hasattr(a, "__array_function__") or hasattr(a, "__array_wrap__")
    ):
        return None
    given = np.asarray(a)
    return given if given.shape[-2:] in ((3, 3), (2, 2)) and given.dtype.char in _RESULTS else None


def _run(
    name: str,
    a: Any,
    theirs: Callable[[Any], Any],
    triangle: str | None = None,
    rcond: float | None = None,
) -> Any:
    """From `a` as it is, or made symmetric from one `triangle`.

    NumPy's function takes what the kernels do not, and decides what NaN and infinity lead to.
    """
    given = _small(a)
    if given is None:
        return theirs(a)
    settings = () if rcond is None else (("rcond", rcond),)
    op = operation(Choices(name, "cpu", settings, None, triangle), given.shape, None, False)
    results = [np.empty(shape, _RESULTS[given.dtype.char]) for shape in op.output_shapes]
    if not run(op, [given], results, None, False):
        values = min(results, key=np.size).reshape(*op.leading, -1)
        sizes = np.abs(values).sum(axis=-1)
        lost = ~np.isfinite(sizes) | ((sizes > 0) & (sizes < np.finfo(DOUBLE).tiny))
        found = theirs(given[lost])
        for result, part in zip(results, found if len(results) > 1 else [found], strict=True):
            result[lost] = part
    return _TUPLES[name](*results) if name in _TUPLES else results[0]
