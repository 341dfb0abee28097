"""Other people's rasters, as GDAL writes and reads them."""

import subprocess

import numpy as np
import pytest
import rasterio
import tifffile
from numpy.testing import assert_allclose, assert_array_equal
from test_command import COMMAND

import sigmapack

pytestmark = pytest.mark.filterwarnings("ignore::rasterio.errors.NotGeoreferencedWarning")

TILED = {"tiled": True, "blockxsize": 16, "blockysize": 16}
BANDS = np.arange(2 * 40 * 50).reshape(2, 40, 50) % 251


def write(path, bands, **options):
    count, height, width = bands.shape
    with rasterio.open(path, "w", None, width, height, count, dtype=bands.dtype, **options) as file:
        file.write(bands)
    return path


def pack(path, *flags):
    line = [COMMAND, "pack", path, "-o", path.with_suffix(".png"), *flags]
    return subprocess.run(line, capture_output=True, text=True).stderr


@pytest.mark.parametrize("count", [1, 2])
@pytest.mark.parametrize(
    "dtype, options",
    [
        ("int16", {"nodata": -32768, "compress": "lzw", "predictor": 2}),
        ("uint8", {"nodata": 255, "interleave": "band", "bigtiff": "yes"}),
        ("float32", {"nodata": float(np.finfo("f4").min), "compress": "deflate", "predictor": 3}),
        ("float32", {"nodata": -9999.9} | TILED),
        ("int16", {"nodata": -9999, "compress": "lzw"} | TILED),
        ("int32", {"nodata": -1, "compress": "packbits"} | TILED),
        ("float32", {"nodata": -1, "compress": "zstd", "predictor": 3} | TILED),
        ("float64", {"nodata": np.nan, "endianness": "big", "interleave": "band"} | TILED),
    ],
)
def test_pack_reads_a_tiff_with_its_gaps(tmp_path, count, dtype, options):
    bands = BANDS[:count].astype(dtype)
    bands[:, 3, 4] = options["nodata"]
    path = write(tmp_path / "in.tif", bands, **options)
    with rasterio.open(path, "r+") as file:
        file.build_overviews([2])
    assert "error:" not in pack(path, "--image", "opaque", "--step", "1")
    right = np.moveaxis(BANDS[:count], 0, -1).squeeze().astype(float)
    right[3, 4] = np.nan
    assert_array_equal(sigmapack.read_png(tmp_path / "in.png"), right)


def test_a_tiff_that_would_be_misread_is_refused(tmp_path):
    path, one = tmp_path / "in.tif", BANDS[:1].astype("uint8")
    assert "3 bands" in pack(write(path, one.repeat(3, 0)))
    assert "8, 16" in pack(write(path, one % 4, nbits=2))
    assert "by LERC" in pack(write(path, one, compress="lerc"))
    with rasterio.open(write(path, one), "r+") as file:
        file.scales = [0.1]
    assert "-unscale" in pack(path)
    with rasterio.Env(GDAL_TIFF_INTERNAL_MASK=True), rasterio.open(write(path, one), "r+") as file:
        file.write_mask(one[0] > 9)
    assert "mask" in pack(path)
    assert not path.with_suffix(".png").exists()


def test_what_lies_beside_a_tiff_is_heeded(tmp_path):
    path, one = tmp_path / "in.tif", BANDS[:1].astype("int16")
    with rasterio.open(write(path, one, profile="BASELINE"), "r+") as file:
        file.scales, file.offsets = [1], [0]
    assert "error:" not in pack(path)
    path.with_suffix(".tif.aux.xml").write_text(
        '<PAMDataset><PAMRasterBand band="1">'
        "<NoDataValue>7.0E+00</NoDataValue></PAMRasterBand></PAMDataset>"
    )
    with rasterio.open(path) as file:
        assert_array_equal(read(path), file.read(1, masked=True).astype(float).filled(np.nan))
    with rasterio.open(path, "w", None, 50, 40, 1, dtype="int16", profile="GeoTIFF") as file:
        file.write(one)
        file.scales = [0.1]
    assert path.with_suffix(".tif.aux.xml").exists() and "-unscale" in pack(path)
    with rasterio.Env(GDAL_TIFF_INTERNAL_MASK=False), rasterio.open(write(path, one), "r+") as file:
        file.write_mask(one[0] > 9)
    assert "in.tif.msk" in pack(path)


def read(path):
    """The whole numbers that the command finds in a TIFF."""
    assert "error:" not in (said := pack(path, "--step", "1")), said
    return sigmapack.read_png(path.with_suffix(".png"))


@pytest.mark.parametrize("nodata", [None, -9999])
def test_what_a_sparse_tiff_leaves_out_is_no_data_or_zero(tmp_path, nodata):
    bands = np.int16([[[nodata or 0] * 3, [40, 55, 60]]])
    path = write(tmp_path / "in.tif", bands, nodata=nodata, sparse_ok=True, blockysize=1)
    with tifffile.TiffFile(path) as file:
        assert 0 in file.pages[0].databytecounts
    assert_array_equal(read(path), [[np.nan if nodata else 0] * 3, [40, 55, 60]])


@pytest.mark.parametrize("rows", [13, 17, 31])
def test_lzw_tiles_may_be_cut_short(tmp_path, rows):
    heights = 100 + 2 * np.arange(rows).reshape(1, rows, 1)
    for dtype in ["uint8", "int16"]:
        path = write(tmp_path / "in.tif", heights.astype(dtype), compress="lzw", **TILED)
        assert_array_equal(read(path), heights[0])


@pytest.mark.parametrize("tile", [None, (16, 16)])
def test_a_failed_checksum_is_a_refusal(tmp_path, tile):
    path, stored = tmp_path / "in.tif", {"compression": "zlib", "compressionargs": {"level": 0}}
    tifffile.imwrite(path, np.float32([[1, 2, 3]]), tile=tile, **stored)
    assert_array_equal(read(path), [[1, 2, 3]])
    path.write_bytes(path.read_bytes().replace(np.float32([1, 2]).data, np.float32([1, 8]).data))
    assert "damaged" in pack(path)


@pytest.mark.parametrize(
    "options",
    [
        {"imagej": True, "truncate": True},
        {"truncate": True},
        {"volumetric": True, "tile": (16,) * 3},
        {},
    ],
)
def test_a_stack_is_refused(tmp_path, options):
    planes = np.arange(30, dtype="f4").reshape(2, 3, 5)
    tifffile.imwrite(tmp_path / "in.tif", planes, **options)
    assert "second page" in pack(tmp_path / "in.tif")


def in_little_memory(path):
    line = f"ulimit -d 100000; RAYON_NUM_THREADS=1 {COMMAND} pack {path} -o {path}.png"
    return subprocess.run(line, shell=True, capture_output=True, text=True)


@pytest.mark.parametrize("tag", ["TileWidth", "TileLength", "ImageWidth", "ImageLength"])
@pytest.mark.parametrize("claim", [2**31, 2**24])
def test_a_small_tiff_takes_little_memory_whatever_it_claims(tmp_path, tag, claim):
    path = tmp_path / "in.tif"
    tifffile.imwrite(path, np.float32([[1, 2, 3]]), tile=(16, 16), compression="zlib")
    with tifffile.TiffFile(path, mode="r+") as file:
        file.pages[0].tags[tag].overwrite(claim, dtype="I")
    assert in_little_memory(path).returncode == (0 if (tag, claim) == ("TileLength", 2**24) else 2)


@pytest.mark.parametrize("compression", [None, "zlib"])
def test_one_large_strip_is_streamed(tmp_path, compression):
    path = tmp_path / "in.tif"
    tifffile.imwrite(path, np.zeros((3000, 4200)), rowsperstrip=3000, compression=compression)
    assert in_little_memory(path).returncode == 0


def test_bands_may_come_first(tmp_path):
    with rasterio.open(write(tmp_path / "in.tif", BANDS.astype("int16"), nodata=7)) as file:
        bands = file.read(masked=True)
    right = np.moveaxis(bands.astype(float).filled(np.nan), 0, -1)
    for keywords in [{"image": "opaque"}, {"bands_first": True}, {"range": [(0, 300)] * 2}]:
        sigmapack.write_png(tmp_path / "out.png", bands, step=1, **keywords)
        assert_array_equal(sigmapack.read_png(tmp_path / "out.png"), right)


@pytest.mark.parametrize("image", ["gray16", "rgb24"])
def test_gdal_sees_the_gaps(tmp_path, image):
    heights = np.array([[1.0, np.nan, 3.0]])
    sigmapack.write_png(tmp_path / "out.png", heights, image=image)
    with rasterio.open(tmp_path / "out.png") as file:
        assert file.read(1, masked=True).mask.tolist() == [[False, True, False]]


@pytest.mark.parametrize("name, options", [("a.png", {}), ("a.webp", {"lossless": True})])
def test_wind_maps_and_any_base_and_step_are_read(tmp_path, name, options):
    rgba = np.array([[[255, 51, 1]], [[0, 255, 1]], [[9, 9, 1]], [[255, 255, 0]]], "uint8")
    path = write(tmp_path / name, rgba, **options)
    wind = sigmapack.read_png(path, image="rg8", range=[(-20, 20), (-10, 10)])
    assert_allclose(wind, [[[20, -10], [-12, 10], [np.nan, np.nan]]], 1e-7)
    heights = sigmapack.read_png(path, image="rgb24", range=(-5, 8e6), step=0.5)
    assert_array_equal(heights, [[0xFF0009 / 2 - 5, 0x33FF09 / 2 - 5, np.nan]])


@pytest.mark.parametrize("name, cause", [("a.webp", "lossy WebP"), ("a.jpg", "JPEG")])
def test_lossy_images_are_refused_by_name(tmp_path, name, cause):
    path = write(tmp_path / name, BANDS[[0, 1, 1]].astype("uint8"))
    with pytest.raises(ValueError, match=cause):
        sigmapack.read_png(path, image="terrarium")


def test_a_wind_map_has_one_gap_for_both_components(tmp_path):
    with pytest.raises(ValueError, match="would lose the other"):
        sigmapack.write_png(tmp_path / "a.png", [[[1, np.nan], [2, 3]]], image="rg8")
