"""Stochastic rounding, and terrain as WebP."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from PIL import Image
from test_command import in_scratch_folder, run  # noqa: F401

import sigmapack as sp

FIELD = np.random.default_rng(0).uniform(0.01, 1, (700, 600, 2))


@pytest.mark.parametrize("format", ["e4m11", "snorm16", "u16,bf16"])
def test_every_way_gives_the_same_bytes(format):
    keywords = {"rounding": "stochastic", "seed": 2**32 - 1}
    right = sp.pack(FIELD.astype("f4"), format, device="cpu", **keywords)
    assert (right != sp.pack(FIELD, format)).any()
    assert_array_equal(sp.pack(FIELD, format, **keywords), right)
    assert_array_equal(sp.pack(np.asfortranarray(FIELD), format, device="gpu", **keywords), right)
    np.save("field.npy", FIELD)
    run(f"pack field.npy -o a.png --format {format} --round stochastic --seed 4294967295 --verify")
    sp.write_png("b.png", FIELD, format, **keywords)
    for name in ["a.png", "b.png"]:
        assert_array_equal(sp.read_png(name), sp.unpack(right, format))


@pytest.mark.parametrize("image", ["rgba", "opaque", "rg8"])
def test_a_fitted_range_keeps_the_mean_and_its_own_values(image):
    keywords = {"range": (0, 1), "step": 0.1, "image": image, "rounding": "stochastic"}
    sp.write_png("a.png", np.full((300, 300, 2), 0.32), seed=1, **keywords)
    stored = sp.read_png("a.png")
    assert abs(stored.mean(dtype="f8") - 0.32) < 4e-4 and len(np.unique(stored)) == 2
    sp.write_png("b.png", stored, seed=2, **keywords)
    assert_array_equal(sp.read_png("b.png"), stored)


def test_with_no_seed_each_call_has_fresh_noise():
    assert (sp.pack(FIELD, rounding="stochastic") != sp.pack(FIELD, rounding="stochastic")).any()
    with pytest.raises(ValueError, match='rounding="stochastic"'):
        sp.pack(FIELD, seed=3)
    with pytest.raises(ValueError, match="seed must be"):
        sp.pack(FIELD, rounding="stochastic", seed=-1)


def test_libwebp_reads_a_tile_as_its_png():
    heights = np.cumsum(FIELD[..., 0], axis=1)
    heights[0, :2] = 0, 1000
    np.save("heights.npy", heights)
    run("pack heights.npy -o tile.webp --image terrain-rgb --verify")
    sp.write_png("tile.png", heights, image="terrain-rgb")
    sp.write_png("same.WEBP", heights, image="terrain-rgb")
    pixels = [np.asarray(Image.open(name)) for name in ["tile.webp", "same.WEBP", "tile.png"]]
    assert pixels[0][0, :2].tolist() == [[1, 134, 160], [1, 173, 176]]
    assert (pixels[0] == pixels[1]).all() and (pixels[0] == pixels[2]).all()
    assert_array_equal(sp.read_png("tile.webp", image="terrain-rgb"), sp.read_png("tile.png"))
    with pytest.raises(ValueError, match="so it is for heights"):
        sp.write_png("field.webp", FIELD)
