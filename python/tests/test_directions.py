"""Directions, native bytes and continuous rotations."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.transform import Rotation
from test_command import complaint, in_scratch_folder, run  # noqa: F401

import sigmapack

RANDOM = np.random.default_rng(0)
FORMATS = {"oct8": (3, 0.64), "oct16": (3, 0.0025), "quat10": (4, 0.16), "quat16": (4, 0.0025)}


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("leading", [(), (0,), (7,), (5, 6), (400, 333)])
def test_the_command_and_python_keep_a_direction_of_any_length(format, leading):
    numbers, degrees = FORMATS[format]
    unit = RANDOM.standard_normal((*leading, numbers))
    unit /= np.linalg.norm(unit, axis=-1, keepdims=True)
    given = unit * 10.0 ** RANDOM.uniform(-200, 200, (*leading, 1))
    codes = sigmapack.pack(given, format)
    back = sigmapack.unpack(codes, format)
    chords = np.minimum(*(np.linalg.norm(unit + side * back, axis=-1) for side in (-1, 1)))
    assert (np.degrees(chords) * (numbers - 2) < 1.005 * degrees).all()
    np.save("given.npy", given)
    run(f"pack given.npy -o codes.png --format {format}")
    run("unpack codes.png -o back.npy")
    assert_array_equal(np.load("back.npy"), back, strict=True)
    if leading == (5, 6):
        assert_array_equal(sigmapack.pack(given, format, device="gpu"), codes)
        run(f"pack given.npy -o gpu.png --format {format} --device gpu --verify")
        assert_array_equal(sigmapack.read_png("gpu.png"), back)


@pytest.mark.parametrize("bad", [0, np.nan, np.inf])
def test_what_has_no_direction_is_refused(bad):
    np.save("given.npy", given := np.array([[1, 0, 0], [0, bad, 0]]))
    assert "no direction" in complaint("pack given.npy -o out.png --format oct8")
    assert "quaternions" in complaint("pack given.npy -o out.png --format quat10")
    with pytest.raises(ValueError, match=r"pairs\[1, 0\].*no direction"):
        sigmapack.pack(given, "oct16")


def test_native_bytes_are_numpys():
    pairs = RANDOM.standard_normal((100, 2))
    packed = sigmapack.pack(pairs, "f16", byte_order="native")
    assert_array_equal(packed.view(np.float16), pairs.astype(np.float16))
    assert_array_equal(
        sigmapack.unpack(packed, "f16", byte_order="native"), pairs.astype(np.float16)
    )


def test_a_spin_is_continuous_in_each_track_and_across_a_gap():
    angles = np.linspace(0, 20, 100)
    spin = Rotation.from_rotvec(angles[:, None] * [0, 0, 1])
    tracks, right = np.array([spin.as_matrix()] * 2), np.array([spin.as_quat()] * 2)
    tracks[0, 15], right[0, 15] = np.nan, np.nan
    assert_allclose(sigmapack.closest_quat(tracks, continuous=True), right, atol=1e-14)
    assert_allclose(sigmapack.decompose(tracks[1, :, :2, :2], continuous=True).rotation, angles)
    np.save("tracks.npy", tracks)
    run("rotation tracks.npy -o q.npy --quat --continuous")
    run("decompose tracks.npy -o parts.npz --continuous")
    for found in [np.load("q.npy"), np.load("parts.npz")["rotation"]]:
        assert_allclose(found, right, atol=1e-14)
    assert "--quat" in complaint("rotation tracks.npy -o r.npy --continuous")
