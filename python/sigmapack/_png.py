"""Arrays as PNGs that describe themselves, exactly as `sigmapack pack` and `unpack` have them."""

from __future__ import annotations

from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arrays import Array, Columns, parts, real, table
from ._codec import Rounding, checked_seed
from ._files import File, extension, readable, replacing
from ._loss import warn
from ._native import Png

Image = Literal["rgba", "opaque", "gray16", "terrain-rgb", "terrarium", "rg8", "rgb24"]


def write_png(
    path: File,
    values: ArrayLike,
    format: str | None = None,
    *,
    rounding: Rounding | None = None,
    seed: int | None = None,
    range: Literal["auto"] | ArrayLike | None = None,
    step: ArrayLike | None = None,
    nodata: float | None = None,
    fill: float | None = None,
    image: Image | None = None,
    scalar_first: bool = False,
    columns: Columns = None,
    bands_first: bool | None = None,
) -> str:
    """Packs an array, and returns the flags with which the command reads it if it is stripped.

    By default it is in a `format`, as for `pack`. A `range`, a `step`, `nodata` or an `image` fits
    the codes to the data instead: `range` is "auto", (low, high) or one such pair for each
    component, and `step` is the distance between codes. NaN, masked values and `nodata` then come
    back as NaN, unless `fill` takes their place. An `image` other than "rgba" has a pixel for each
    cell of (H, W). `path` may be a file object. A file appears whole or not at all.
    A terrain image is written as a lossless WebP if its name ends in .webp.

    Bands may come first, as rasterio gives them, and (2, H, W) is then packed as (H, W, 2). That is
    understood with an `image` of cells, or with two ranges or steps. Otherwise say `bands_first`.
    """
    array, names = table(_data(values), "values", columns)
    has_gaps = any(map(np.ma.is_masked, parts(values)))
    mask = table(_mask(values), "values", columns)[0] if has_gaps else None
    ranges, steps = _ranges(range), _steps(step)
    png = Png(
        format, (rounding, checked_seed(seed)), image, ranges, steps, nodata, fill, scalar_first
    )
    if bands_first is None:
        needs_cells = image in ("opaque", "rg8") or 2 in (len(ranges or []), len(steps))
        bands_first = needs_cells and array.shape[:1] == (2,) and array.shape[2:] > (2,)
    if bands_first:
        if array.ndim != 3:
            raise ValueError(f"with bands first the shape is (bands, H, W), not {array.shape}")
        array = np.moveaxis(array, 0, -1)
        mask = None if mask is None else np.moveaxis(mask, 0, -1)

    def piece(first: int, count: int) -> NDArray[np.float64]:
        numbers = np.array(array.flat[first : first + count], np.float64)
        if mask is not None:
            numbers[mask.flat[first : first + count] != 0] = np.nan
        return numbers

    with replacing(path) as scratch:
        flags, losses = png.write(scratch, extension(path), array.shape, names, piece)
        warn(losses)
    return flags


def read_png(
    path: File,
    format: str | None = None,
    *,
    range: ArrayLike | None = None,
    step: ArrayLike | None = None,
    nodata: float | None = None,
    fill: float | None = None,
    image: Image | None = None,
    scalar_first: bool = False,
) -> Array:
    """The array in a PNG or a lossless WebP: float32, or float64 if its steps need that.

    A PNG that does not describe itself, such as a terrain tile, is refused unless the keywords do.
    Gaps, and any value of `nodata`, come back as NaN or as `fill`. `path` may be a file object.
    """
    array: Array = np.empty(0)

    def start(shape: list[int], needs_f64: bool) -> None:
        nonlocal array
        array = np.empty(shape, np.float64 if needs_f64 else np.float32)

    def take(first: int, values: NDArray[np.float64]) -> None:
        array.reshape(-1)[first : first + len(values)] = values

    png = Png(format, (None, None), image, _ranges(range), _steps(step), nodata, fill, scalar_first)
    with readable(path) as file:
        warn(png.read(file, start, take))
    return array


def _data(values: Any) -> Any:
    """What lies under the masks, through nested lists."""
    if isinstance(values, list | tuple) and any(map(np.ma.isMA, parts(values))):
        return [_data(member) for member in values]
    return values.data if np.ma.isMA(values) else values


def _mask(values: Any) -> Any:
    if isinstance(values, list | tuple):
        return [_mask(member) for member in values]
    return np.ma.getmaskarray(values).view(np.uint8)


def _ranges(given: ArrayLike | None) -> list[list[float]] | None:
    if given is None or (isinstance(given, str) and given == "auto"):
        return None if given is None else []
    ends = np.atleast_2d(given)
    if ends.dtype.kind not in "fiu" or ends.shape not in ((1, 2), (2, 2)):
        raise ValueError(f"range must be 'auto', (low, high) or two such pairs, not {given!r}")
    return [[float(end) for end in pair] for pair in ends]


def _steps(given: ArrayLike | None) -> list[float]:
    return [] if given is None else [float(step) for step in real(given, "step").flat]
