"""Arrays as PNGs that describe themselves, exactly as `sigmapack pack` and `unpack` have them."""

import shutil
import tempfile
import warnings
from os import PathLike
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arrays import real
from ._loss import LossWarning, warn
from ._native import Png

Image = Literal["rgba", "opaque", "gray16", "terrain-rgb", "terrarium"]


def write_png(
    path: str | PathLike[str],
    values: ArrayLike,
    format: str | None = None,
    *,
    rounding: Literal["nearest", "truncate"] | None = None,
    range: Literal["auto"] | ArrayLike | None = None,
    step: ArrayLike | None = None,
    nodata: float | None = None,
    image: Image | None = None,
) -> str:
    """Packs an array, and returns the flags with which the command reads it if it is stripped.

    By default it is in a `format`, as for `pack`. Any of the later keywords fits the codes to the
    data instead: `range` is "auto", (low, high) or one such pair for each component, and `step` is
    the distance between codes. NaN, masked values and `nodata` then come back as NaN. An `image`
    other than "rgba" has a pixel for each cell of (H, W). The file appears whole or not at all.
    """
    mask = np.ma.getmask(values)
    array = real(np.ma.getdata(values), "values")
    named = (format or "e4m11", rounding or "nearest") if format or rounding else None
    png = Png(named, image, _ranges(range), _steps(step), nodata)

    def piece(first: int, count: int) -> NDArray[np.float64]:
        numbers = np.array(array.flat[first : first + count], np.float64)
        if isinstance(mask, np.ndarray):
            numbers[mask.flat[first : first + count]] = np.nan
        return numbers

    target = Path(path).resolve()
    with tempfile.TemporaryDirectory(prefix=".sigmapack-", dir=target.parent) as folder:
        draft = Path(folder, "output")
        flags, clipped, limits, nan = png.write(draft, array.shape, piece)
        warn(clipped, array.shape, "values clipped", f"Here {limits}: try range='auto', or nodata=")
        warn(nan, array.shape, "NaN values", "A fitted range, f16 and bf16 keep NaN for any reader")
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    return flags


def read_png(
    path: str | PathLike[str],
    format: str | None = None,
    *,
    range: ArrayLike | None = None,
    step: ArrayLike | None = None,
    image: Image | None = None,
) -> NDArray[Any]:
    """The array in a packed PNG: float32, or float64 if its steps are too fine for that.

    The keywords are for a PNG that does not describe itself, such as a terrain tile.
    """
    array: NDArray[Any] = np.empty(0)

    def start(shape: list[int], needs_f64: bool) -> None:
        nonlocal array
        array = np.empty(shape, np.float64 if needs_f64 else np.float32)

    def take(first: int, values: NDArray[np.float64]) -> None:
        room = array.reshape(-1)[first : first + len(values)]
        room[:] = values[: len(room)]

    png = Png((format, "nearest") if format else None, image, _ranges(range), _steps(step), None)
    for guess in png.read(path, start, take):
        warnings.warn(guess, LossWarning, stacklevel=2)
    return array


def _ranges(given: ArrayLike | None) -> list[list[float]] | None:
    if given is None or (isinstance(given, str) and given == "auto"):
        return None if given is None else []
    ends = np.atleast_2d(given)
    if ends.dtype.kind not in "fiu" or ends.shape not in ((1, 2), (2, 2)):
        raise ValueError(f"range must be 'auto', (low, high) or two such pairs, not {given!r}")
    return [[float(end) for end in pair] for pair in ends]


def _steps(given: ArrayLike | None) -> list[float]:
    return [] if given is None else [float(step) for step in real(given, "step").flat]
