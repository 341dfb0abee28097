"""A drop-in for `numpy.linalg`: import `linalg` from sigmapack in place of NumPy.

`svd`, `svdvals`, `eigh`, `eigvalsh` and `pinv` have NumPy's signatures, results and errors. Real
2x2 and 3x3 matrices run on sigmapack's kernels, in float32 if they hold that and else in float64.
All other input, and every other name, is NumPy's. What still differs:

- The signs of vectors, and the vectors of equal values, are not NumPy's.
- NumPy computes float32 input in float64, and rounds. So its last bits are better, and `pinv`'s
  default cut-off is 1e-6 for float32 here, since NumPy's 1e-15 would invert rounding errors.
"""

from typing import Any

import numpy as np

from ._apply import DOUBLE, SINGLE, Array, apply, operation

# NumPy does not export these.
_SVDResult: Any = type(np.linalg.svd([[1]]))
_EighResult: Any = type(np.linalg.eigh([[1]]))
_NO_VALUE: Any = vars(np)["_NoValue"]

_PRECISIONS = {"f": SINGLE} | dict.fromkeys("d?" + np.typecodes["AllInteger"], DOUBLE)

__all__ = list(np.linalg.__all__)


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(np.linalg, name)


def svd(
    a: Any, full_matrices: bool = True, compute_uv: bool = True, hermitian: bool = False
) -> Any:
    """As `numpy.linalg.svd`."""
    ours = _run("svd/direct" if compute_uv else "singular-values", a, "S" if hermitian else "L")
    if not ours:
        return np.linalg.svd(a, full_matrices, compute_uv, hermitian)  # type: ignore[call-overload]
    return _SVDResult(_like(a, ours[0]), ours[1], _like(a, ours[2])) if compute_uv else ours[0]


def svdvals(x: Any, /) -> Any:
    """As `numpy.linalg.svdvals`."""
    return svd(x, compute_uv=False)


def eigh(a: Any, UPLO: Any = "L") -> Any:
    """As `numpy.linalg.eigh`."""
    ours = _run("eigh", a, UPLO.upper()) if UPLO in ("L", "U", "l", "u") else None
    return _EighResult(ours[0], _like(a, ours[1])) if ours else np.linalg.eigh(a, UPLO)


def eigvalsh(a: Any, UPLO: Any = "L") -> Any:
    """As `numpy.linalg.eigvalsh`."""
    ours = _run("eigvalsh", a, UPLO.upper()) if UPLO in ("L", "U", "l", "u") else None
    return ours[0] if ours else np.linalg.eigvalsh(a, UPLO)


def pinv(a: Any, rcond: Any = None, hermitian: bool = False, *, rtol: Any = _NO_VALUE) -> Any:
    """As `numpy.linalg.pinv`."""
    given = _small(a)
    if given is not None and (rcond is None or rtol is _NO_VALUE):
        dtype, reading = _PRECISIONS[given.dtype.char], "S" if hermitian else "L"
        cut = rtol if rcond is None else rcond
        if cut is _NO_VALUE:
            cut = 1e-6 if dtype == SINGLE else 1e-15
        elif cut is None:
            cut = given.shape[-1] * np.finfo(given.dtype).eps
        if np.ndim(cut) == 0 and 0 <= cut <= 1:
            if ours := _run("pinv", given, reading, float(cut)):
                return _like(a, ours[0])
        elif ours := _run("svd/direct", given, reading):
            u, s, vh = ours
            kept = s > np.asarray(cut)[..., None] * s[..., :1]
            inverse = np.divide(1, s, out=np.zeros_like(s), where=kept)
            return _like(a, vh.swapaxes(-1, -2) @ (inverse[..., None] * u.swapaxes(-1, -2)))
    tolerance = {} if rtol is _NO_VALUE else {"rtol": rtol}
    return np.linalg.pinv(
        a, 1e-15 if rcond is None and not tolerance else rcond, hermitian, **tolerance
    )


def _small(a: Any) -> Array | None:
    """The array, if the kernels can take it. Another library's keeps its own dispatch."""
    if not isinstance(a, np.ndarray) and hasattr(a, "__array_function__"):
        return None
    given = np.asarray(a)
    return (
        given if given.shape[-2:] in ((3, 3), (2, 2)) and given.dtype.char in _PRECISIONS else None
    )


def _run(name: str, a: Any, reading: str, rcond: float | None = None) -> list[Array] | None:
    """The results, from `a` as it is (L), transposed (U), or made symmetric from below (S).

    None leaves it to NumPy, which also decides what NaN and infinity lead to.
    """
    given = _small(a)
    if given is None:
        return None
    if reading == "U":
        given = given.swapaxes(-1, -2)
    elif reading == "S":
        given = np.where(np.tri(given.shape[-1], dtype=bool), given, given.swapaxes(-1, -2))
    op = operation(name, given.shape[-2:], _PRECISIONS[given.dtype.char], False, rcond)
    results, has_nan = apply(op, [given], "cpu")
    return None if has_nan else results


def _like(a: Any, result: Array) -> Any:
    """In the class of `a`, such as `numpy.matrix`."""
    return (
        result
        if type(a) is np.ndarray or not hasattr(a, "__array_wrap__")
        else a.__array_wrap__(result)
    )
