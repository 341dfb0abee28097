"""Every mix of the usual options of GDAL and tifffile. `scripts/test-all tiff` runs it."""

from itertools import product

import numpy as np
import pytest
import rasterio.shutil
import tifffile
from numpy.testing import assert_array_equal
from test_rasterio import TILED, pytestmark, read, write  # noqa: F401

TYPES = ["uint8", "int16", "uint32", "int64", "float32", "float64"]


def terrain(dtype, *shape):
    steps = np.random.default_rng(sum(shape)).integers(-2, 3, shape)
    return (steps.cumsum(-1).cumsum(-2) % 200).astype(dtype)


def predictors(dtype, is_helped):
    return [1] + [2] * is_helped + [3] * (is_helped and dtype.startswith("float"))


@pytest.mark.parametrize("dtype", TYPES)
@pytest.mark.parametrize("compress", ["none", "lzw", "deflate", "zstd", "packbits"])
def test_gdal(tmp_path, dtype, compress):
    layouts = [{}, {"blockysize": 7}, TILED, {"tiled": True, "bigtiff": "yes", "sparse_ok": True}]
    bandings = [(1, "pixel"), (2, "pixel"), (2, "band")]
    helps = predictors(dtype, compress not in ("none", "packbits"))
    for layout, (count, interleave), predictor, order in product(
        layouts, bandings, helps, ["little", "big"]
    ):
        options = {"interleave": interleave, "predictor": predictor, "endianness": order} | layout
        path = write(
            tmp_path / "in.tif", terrain(dtype, count, 37, 45), compress=compress, **options
        )
        with rasterio.open(path) as file:
            right = np.moveaxis(file.read(), 0, -1).squeeze()
        assert_array_equal(read(path), right, str(options))


@pytest.mark.parametrize("dtype", ["int16", "float32"])
@pytest.mark.parametrize("shape", [(300, 700), (513, 511), (1300, 1025)])
def test_cloud_optimized(tmp_path, dtype, shape):
    heights = terrain(dtype, 1, *shape)
    for options in [{}, {"compress": "zstd", "predictor": "yes"}, {"blocksize": 256}]:
        rasterio.shutil.copy(
            write(tmp_path / "a.tif", heights), tmp_path / "b.tif", "COG", **options
        )
        assert_array_equal(read(tmp_path / "b.tif"), heights[0])


@pytest.mark.parametrize("dtype", [*TYPES, "float16"])
@pytest.mark.parametrize("compression", [None, "lzw", "zlib", "zstd", "packbits"])
def test_tifffile(tmp_path, dtype, compression):
    helps = [False, True] if compression and dtype != "int64" else [False]
    for rows, tile, predictor, order in product([13, 40], [None, (16, 16)], helps, "<>"):
        heights, options = terrain(dtype, rows, 19), {"predictor": predictor, "byteorder": order}
        tifffile.imwrite(
            tmp_path / "in.tif", heights, tile=tile, compression=compression, **options
        )
        assert_array_equal(read(tmp_path / "in.tif"), heights, f"{tile} {options}")


def test_one_strip_of_144_million_pixels(tmp_path):
    tifffile.imwrite(tmp_path / "in.tif", np.zeros((12000, 12000), "u1"))
    assert not read(tmp_path / "in.tif").any()
