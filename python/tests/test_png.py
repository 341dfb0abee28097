"""Rasters through Python and the command, against Pillow and the formats' own definitions."""

import io
import json
import os
import shlex
import subprocess
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from PIL import Image, PngImagePlugin
from scipy.ndimage import gaussian_filter
from test_command import COMMAND

import sigmapack


def field(*shape):
    """Smooth at every scale, as terrain is."""
    noise = np.random.default_rng(0).standard_normal((6, *shape))
    blurs = [(2**i, 2**i, 0)[: len(shape)] for i in range(6)]
    return sum(
        gaussian_filter(n, blur) * 3 * blur[0] ** 2 for n, blur in zip(noise, blurs, strict=True)
    )


@pytest.fixture
def command(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(line, status=0):
        ran = subprocess.run([COMMAND, *shlex.split(line)], capture_output=True, text=True)
        assert ran.returncode == status, ran.stderr
        return ran.stderr

    return run


def pixels(path):
    return np.asarray(Image.open(path))


def strip(path):
    subprocess.run(["optipng", "-quiet", "-o1", "-strip", "all", path], check=True)


@pytest.mark.parametrize(
    ("shape", "image"),
    [
        ((300, 500, 2), "rgba"),
        ((300, 500, 2), "opaque"),
        ((90, 70), "opaque"),
        ((90, 70), "gray16"),
    ],
)
def test_a_fitted_range_is_within_half_a_step_and_keeps_gaps(command, shape, image):
    values = (field(*shape) * ([1, 100] if len(shape) == 3 else 1) + 7).astype(np.float32)
    values[3, 4], values[5, 6] = np.nan, -9999.9
    np.save("in.npy", values)
    said = command(f"pack in.npy -o a.png --image {image} --nodata -9999.9 --strict --verify")
    flags = sigmapack.write_png("b.png", values, image=image, nodata=-9999.9)
    assert f"unpack it with: {flags}\n" in said and "warning" not in said
    assert_array_equal(pixels("a.png"), pixels("b.png"))

    values[5, 6] = np.nan
    back, metadata = sigmapack.read_png("a.png"), json.loads(Image.open("a.png").text["sigmapack"])
    span = np.nanmax(values, axis=(0, 1)) - np.nanmin(values, axis=(0, 1))
    assert metadata["version"] == 2 and np.allclose(metadata["step"], span / 65534)
    assert_array_equal(np.isnan(back), np.isnan(values))
    assert np.all(np.nanmax(np.abs(back - values), axis=(0, 1)) <= 0.505 * span / 65534)

    strip("a.png")
    command(f"unpack a.png -o back.npy --verify {flags}")
    assert_array_equal(np.load("back.npy"), back, strict=True)


def test_each_image_has_the_pixels_of_its_definition(command):
    for values, keywords, right in [
        (
            [[0, -412.3, 5137.26]],
            {"image": "terrain-rgb"},
            [[[1, 134, 160], [1, 118, 133], [2, 79, 77]]],
        ),
        (
            [[1000.25, -9.5, 2523.266]],
            {"image": "terrarium"},
            [[[131, 232, 64], [127, 246, 128], [137, 219, 68]]],
        ),
        ([[100, 350.5], [1234, 2100]], {"image": "gray16"}, [[0, 8208], [37158, 65535]]),
        (
            [[-3, 510, np.nan]],
            {"image": "opaque", "step": 1},
            [[[0, 0, 0], [2, 1, 0], [255, 255, 0]]],
        ),
        ([[[258, 772]]], {"image": "opaque", "range": (0, 65535)}, [[[1, 3, 0]], [[2, 4, 0]]]),
        ([[[-1, 0], [0.25, 1]]], {"format": "snorm16"}, [[[128, 1, 0, 0], [32, 0, 127, 255]]]),
    ]:
        sigmapack.write_png("a.png", values, **keywords)
        assert pixels("a.png").tolist() == right, keywords
        assert json.loads(Image.open("a.png").text["sigmapack"])["version"] == 2
        assert np.allclose(sigmapack.read_png("a.png"), values, atol=0.05, equal_nan=True)


@pytest.mark.parametrize("image", ["terrarium", "terrain-rgb"])
def test_other_peoples_tiles_pack_back_to_the_same_pixels(command, image):
    tile = (
        np.random.default_rng(0).integers([1, 0, 0], [150, 256, 256], (64, 64, 3)).astype(np.uint8)
    )
    tile[..., 0] = tile[..., 0] % 2 + (127 if image == "terrarium" else 1)
    Image.fromarray(tile).save("tile.png")
    assert "terrarium" in command("unpack tile.png -o wrong.npy", 2)
    command(f"unpack tile.png -o heights.npy --image {image}")
    codes = tile @ np.array([65536, 256, 1])
    right = codes / 256 - 32768 if image == "terrarium" else (codes - 100000) / 10
    assert_array_equal(np.load("heights.npy"), right.astype(np.float32))
    command(f"pack heights.npy -o again.png --image {image} --strict")
    assert_array_equal(pixels("again.png"), tile)


@pytest.mark.parametrize(
    ("shape", "keywords"),
    [
        ((256, 256, 2), {}),
        ((256, 256, 2), {"range": "auto"}),
        ((256, 256, 2), {"image": "opaque"}),
        ((256, 256), {"image": "opaque", "step": 1}),
        ((256, 256), {"image": "gray16"}),
        ((256, 256), {"image": "terrarium"}),
    ],
)
def test_files_are_within_5_percent_of_pillows(tmp_path, shape, keywords):
    ours, theirs = tmp_path / "ours.png", tmp_path / "theirs.png"
    sigmapack.write_png(ours, field(*shape), **keywords)
    Image.open(ours).save(theirs, optimize=True)
    assert ours.stat().st_size <= 1.05 * theirs.stat().st_size


def test_odd_data_comes_back(command):
    masked = np.ma.masked_equal([[1, 2], [3, 4]], 2)
    for values in [np.full((2, 2), 1e30), np.full((2, 2), np.nan), masked, 1e9 + np.eye(2)]:
        sigmapack.write_png("a.png", values, image="gray16")
        right = np.ma.filled(values.astype(float), np.nan)
        assert np.allclose(
            sigmapack.read_png("a.png"),
            right,
            rtol=0,
            atol=1e-4 + 1e23 * (right.flat[0] == 1e30),
            equal_nan=True,
        )


def test_losses_are_told_and_nothing_is_guessed(command):
    np.save("peak.npy", [[0.0, 3751.0]])
    assert "--range auto" in command("pack peak.npy -o a.png", 2)
    assert "1 value was clipped" in command("pack peak.npy -o a.png --image opaque --range 0:100")
    with pytest.warns(sigmapack.LossWarning, match=r"clipped, at values\[0, 1\]"):
        sigmapack.write_png("a.png", [[0, 3751]], range=(0, 100), image="opaque")
    strip("a.png")
    assert "--step" in command("unpack a.png -o b.npy --image opaque --range 0:100", 2)
    assert "give its range" in command("unpack a.png -o b.npy --image opaque", 2)
    assert "no gray16 image has" in command("unpack a.png -o b.npy --image gray16 --range 0:1", 2)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--step 0.01", "must be at least 0.057"),
        ("--step 0", "a step must be"),
        ("--range 5:1", "from low to high"),
        ("--range 0-5", "such as -20:30.5"),
        ("--range 0:1,0:2 --image gray16", "one component"),
        ("--range auto --format f16", "do not go with"),
        ("--image terrarium --step 1", "of its own"),
        ("--range 0:65535 --step 1 --nodata 0", "no code for missing values"),
    ],
)
def test_flags_that_cannot_work_are_refused(command, tmp_path, flags, cause):
    np.save("peak.npy", [[0.0, 3751.0, 1.0]])
    assert cause in command(f"pack peak.npy -o a.png {flags}", 2)
    assert not (tmp_path / "a.png").exists()


def test_a_transparent_grey_is_a_gap(tmp_path):
    Image.fromarray(np.uint16([[0, 500]])).save(tmp_path / "g.png", transparency=0)
    found = sigmapack.read_png(tmp_path / "g.png", image="gray16", range=(0, 65535))
    assert_array_equal(found, [[np.nan, 500]])


def test_a_png_that_lost_its_description_or_its_alpha_is_refused(command):
    sigmapack.write_png("p.png", [1, 2], "f16")
    Image.open("p.png").save("bare.png")
    with pytest.raises(ValueError, match='format="e4m11"'):
        sigmapack.read_png("bare.png")
    assert sigmapack.read_png("bare.png", "f16").tolist() == [[[1, 2]]]
    text = PngImagePlugin.PngInfo()
    text.add_text("sigmapack", Image.open("p.png").text["sigmapack"])
    Image.open("p.png").convert("RGB").save("rgb.png", pnginfo=text)
    with pytest.raises(ValueError, match="lost its alpha"):
        sigmapack.read_png("rgb.png")


def test_file_objects_and_pipes_get_the_bytes_and_other_files_are_spared(command, tmp_path):
    sigmapack.write_png(memory := io.BytesIO(), [1, 2])
    assert sigmapack.read_png(io.BytesIO(memory.getvalue())).tolist() == [1, 2]
    os.mkfifo("pipe")
    with ThreadPoolExecutor() as pool:
        reading = pool.submit(sigmapack.read_png, "pipe")
        sigmapack.write_png("pipe", [3, 4])
        assert reading.result().tolist() == [3, 4] and (tmp_path / "pipe").is_fifo()
    for name, error in [("data.npy", ValueError), ("kept.png", PermissionError)]:
        (tmp_path / name).touch(0o444 if error is PermissionError else 0o644)
        with pytest.raises(error, match=name):
            sigmapack.write_png(name, [1, 2])
        assert (tmp_path / name).read_bytes() == b""
    with pytest.raises(FileNotFoundError, match=r"'no\.png'"):
        sigmapack.read_png("no.png")
    with pytest.raises(FileNotFoundError, match=r"'no/p\.png'"):
        sigmapack.write_png("no/p.png", [1])
