"""Clamps of singular values, ellipsoids, the order of quaternions, and steering."""

import subprocess

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.transform import Rotation
from test_command import COMMAND, in_scratch_folder, run  # noqa: F401

import sigmapack as sp

RANDOM = np.random.default_rng(0)
EPS = np.finfo("f4").eps
SIX = "xx,xy,xz,yy,yz,zz"

everywhere = pytest.mark.parametrize("device", ["cpu", "gpu"])


def refusal(arguments):
    done = subprocess.run([COMMAND, *arguments.split()], capture_output=True, text=True)
    assert done.returncode == 2
    return done.stderr


@everywhere
@pytest.mark.parametrize("n", [2, 3])
def test_the_clamp_pushes_an_inverted_element_out_and_leaves_a_sound_one(device, n):
    a = RANDOM.normal(size=(500, n, n))
    u, s, vt = sp.svd(a, signed=True)
    found = sp.clamp_singular_values(a, 0.5, 1.25, device=device)
    assert_allclose(found, u * s.clip(0.5, 1.25)[:, None] @ vt, atol=2e-3)
    assert (np.linalg.det(found) > 0).all()
    sizes = np.linalg.svd(sp.clamp_singular_values(9 * a, max=1, device=device), compute_uv=False)
    assert sizes.max() < 1 + 1e-5
    mild = (np.eye(n) + a / 100).astype("f4")
    assert_array_equal(sp.clamp_singular_values(mild, 0.5, 2, device=device), mild)


@everywhere
def test_the_stiffness_is_that_of_a_polynomial_at_ties_too(device):
    """A AᵀA has the function s³, and its derivative needs no factors."""
    gaps = np.concatenate([[0], 10.0 ** -np.arange(0.5, 8, 0.25)])
    turns = [Rotation.random(len(gaps), RANDOM).as_matrix() for _ in range(2)]
    for signs in ([1, 1, 1], [1, 1, -1], [1, 0, 0], [0, 0, 0]):
        a = (turns[0] * ((1 + gaps[:, None] * [2, 1, 0]) * signs)[:, None] @ turns[1]).astype("f4")
        d, at = RANDOM.normal(size=a.shape).astype("f4"), a.swapaxes(1, 2)
        u, s, vt = sp.svd(a, signed=True)
        slopes = 3 * s[:, None] ** 2 * np.eye(3, dtype="f4")
        found = sp.map_singular_values_derivative(u, s, vt, s**3, slopes, d, device=device)
        assert_allclose(found, d @ at @ a + a @ d.swapaxes(1, 2) @ a + a @ at @ d, atol=5e-4)


@everywhere
def test_flat_splats_have_ellipsoids_that_rebuild_them(device):
    scale = 10 ** RANDOM.uniform(-3, 1, (4000, 3)) * (RANDOM.random((4000, 3)) > 0.3)
    axes = (Rotation.random(4000, RANDOM).as_matrix() * scale[:, None]).astype("f4")
    covariance = axes @ axes.swapaxes(1, 2)
    found = sp.sym.ellipsoid(covariance, device=device)
    again = Rotation.from_quat(found.rotation).as_matrix() * found.scale[:, None]
    size = np.linalg.norm(covariance, axis=(1, 2))[:, None, None]
    assert (abs(again @ again.swapaxes(1, 2) - covariance) <= 32 * EPS * size).all()
    back = sp.sym.from_ellipsoid(found.scale, 7 * found.rotation, device=device)
    assert (abs(back - covariance) <= 32 * EPS * size).all()
    with pytest.warns(sp.LossWarning, match="negative in some direction"):
        assert np.isnan(sp.sym.ellipsoid(np.diag([1, 1, -1e-3]), device=device).scale).all()


def test_splats_go_through_the_command_as_six_numbers_with_w_first():
    scale, q = np.sort(RANDOM.uniform(1, 9, (20, 3))), Rotation.random(20, RANDOM).as_quat()
    np.save("scale.npy", scale)
    pd.DataFrame(np.roll(q, 1, 1), columns=[f"rot_{i}" for i in range(4)]).to_csv(
        "q.csv", index=False
    )
    run(f"sym from-ellipsoid scale.npy q.csv -o six.npy --packed {SIX} --scalar-first --verify")
    assert_allclose(np.load("six.npy"), sp.sym.from_ellipsoid(scale, q, packed=SIX), atol=1e-12)
    run(f"sym ellipsoid six.npy -o back.npz --packed {SIX} --scalar-first --verify")
    with np.load("back.npz") as back:
        assert_allclose(back["scale"], scale)
        assert_array_equal(
            back["rotation"], np.roll(sp.sym.ellipsoid(np.load("six.npy"), packed=SIX)[1], 1, 1)
        )


def test_scalar_first_works_wherever_a_quaternion_goes():
    turn, wxyz = np.array([[1, 0, 0], [0, 0.28, -0.96], [0, 0.96, 0.28]]), [0.8, 0.6, 0, 0]
    first, line = {"scalar_first": True}, np.diag([1.0, 0, 0])
    assert_allclose(sp.closest_quat(turn, **first), wxyz, atol=1e-15)
    assert_allclose(sp.closest_quat(line, previous=wxyz, **first), wxyz, atol=1e-15)
    assert_allclose(sp.decompose(turn, dim=3, **first).rotation, wxyz, atol=1e-15)
    assert_array_equal(sp.pack(wxyz, "quat16", **first), sp.pack([0.6, 0, 0, 0.8], "quat16"))
    assert_allclose(
        sp.unpack(sp.pack([0.6, 0, 0, 0.8], "quat16"), "quat16", **first), wxyz, atol=1e-4
    )
    sp.write_png("q.png", [wxyz], "quat16", **first)
    assert_allclose(sp.read_png("q.png"), [[0.6, 0, 0, 0.8]], atol=1e-4)
    assert_allclose(sp.read_png("q.png", **first), [wxyz], atol=1e-4)
    with pytest.raises(ValueError, match="is for quaternions"):
        sp.pack([1, 2, 3], "oct16", **first)

    np.save("line.npy", line[None])
    pd.DataFrame([wxyz], columns=list("wxyz")).to_csv("w.csv", index=False)
    pd.DataFrame([wxyz], columns=list("xyzw")).to_csv("x.csv", index=False)
    run("rotation line.npy --quat --previous w.csv --scalar-first -o near.npy")
    run("pack w.csv --format quat16 --scalar-first -o w.png")
    run("unpack w.png --scalar-first -o w.npy")
    assert_allclose([np.load("near.npy"), np.load("w.npy")], [[wxyz]] * 2, atol=1e-4)
    assert_array_equal(sp.read_png("w.png"), sp.read_png("q.png"))
    assert "--scalar-first" in refusal("pack w.csv --format quat16 -o no.png")
    assert "w and then" in refusal("pack x.csv --format quat16 --scalar-first -o no.png")
    assert "is for quaternions" in refusal("rotation line.npy --scalar-first -o no.npy")


@everywhere
@pytest.mark.parametrize("bits", [16, 32])
def test_positions_land_on_their_target_however_far_it_is(device, bits):
    ends = np.iinfo(f"i{bits // 8}")
    position = RANDOM.integers(ends.min, ends.max, (501, 3), ends.dtype)
    target, speed = np.full(3, ends.max, ends.dtype), np.full(501, ends.max // 2, ends.dtype)
    offset = target - position.astype("f8")
    step = offset * np.minimum(1, speed / np.linalg.norm(offset, axis=1))[:, None]
    assert_array_equal(
        sp.move_toward(position, target, speed, bits, device=device), position + step.round()
    )
    for _ in range(8):
        assert (
            sp.move_toward(position, target, speed, bits, device=device, out=position) is position
        )
    assert (position == target).all()


def test_the_command_moves_real_positions_toward_one_target():
    pd.DataFrame({"x": [0, 29.0], "y": [0, 39.0]}).to_csv("units.csv", index=False)
    pd.DataFrame({"x": [30], "y": [40]}).to_csv("goal.csv", index=False)
    run("move-toward units.csv goal.csv -o moved.npy --speed 5 --verify")
    assert_array_equal(np.load("moved.npy"), [[3, 4], [30, 40]])
    np.save("raw.npy", [30, 40])
    assert "integers, which are raw" in refusal("move-toward units.csv raw.npy -o no.npy --speed 5")
    with pytest.raises(ValueError, match=r"target\[1\]: 600.0 does not fit 16 bits"):
        sp.move_toward([0.0, 0], [[1.0, 0], [600, 0]], 1)
