"""Thin sets, broadcasting, weights, padding, neighbours and PLY files."""

from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial import KDTree
from scipy.spatial.transform import Rotation
from test_command import complaint, in_scratch_folder, run  # noqa: F401
from test_points import assert_saved, everywhere

import sigmapack

RANDOM = np.random.default_rng(1)
X, Y = np.float32([[0, 0], [1, 0], [0, 2]]), np.float32([[0, 0], [0, 1], [-2, 0]])
QUARTER = [[0, -1], [1, 0]]


@everywhere
def test_a_rod_of_2000_to_1_keeps_its_twist(device):
    poses, turns = Rotation.random(300, RANDOM).as_matrix(), Rotation.random(300, RANDOM)
    rods = RANDOM.uniform(-1, 1, (300, 12, 3)) * [2000, 1, 1] @ poses
    moved = rods @ turns.as_matrix().swapaxes(1, 2)
    found = sigmapack.fit(np.float32(rods), np.float32(moved), device=device).rotation
    assert np.degrees((Rotation.from_matrix(found) * turns.inv()).magnitude()).max() < 0.1


@everywhere
def test_only_the_ratios_of_weights_count(device):
    for weights in ([1e9, 1, 1], [1e-50] * 3, [1e50] * 3, [True, True, False]):
        found = sigmapack.fit(X + 1000, Y + 1000, weights, device=device)
        assert_allclose(found.rotation, QUARTER, atol=1e-5)
    with pytest.raises(ValueError, match="too small for f32"):
        sigmapack.fit(X, Y, [1, 1e-50, 1e-50], indices=[1, 2], device=device)


@everywhere
def test_a_set_with_no_plane_has_no_normal(device):
    line = np.float32([[1, 2, 3], [2, 4, 6], [3, 6, 9], [0, 0, 1]])
    found = sigmapack.fit_plane(line, [[0], [0, 1], [0, 1, 2], [0, 1, 3]], device=device)
    assert np.isnan(found.normal).all(1).tolist() == [True, True, True, False]
    assert_allclose(found.centre[2], [2, 4, 6], 1e-6)


def test_map_coordinates_survive_a_gpu():
    points = np.array([[0, 0], [0.01, 0.01]]) + np.array([5e5, 5e6])
    found = sigmapack.fit_plane(points, viewpoint=[5e5, 5e6 + 0.1], device="gpu")
    assert_allclose(found.normal, [-(0.5**0.5), 0.5**0.5], 1e-6)
    assert_allclose(found.centre, points.mean(0), 1e-7)
    moved = sigmapack.fit(X + np.float64(100), Y - np.float64(50), device="gpu")
    assert_allclose(moved.translation, [50, -150], 1e-6)


@everywhere
def test_the_command_broadcasts_and_selects_as_python_does(device):
    frames, atoms = np.float32(RANDOM.standard_normal((5, 30, 3))), [3, 1, 4, 15, 9]
    pairs = sigmapack.fit(frames[:, None], frames, indices=atoms, device=device)
    for i, j in [(0, 4), (3, 2)]:
        one = sigmapack.fit(frames[i, atoms], frames[j, atoms], device=device)
        assert_allclose(pairs.rotation[i, j], one.rotation, atol=1e-6)
    for name, array in {"a": frames[:, None], "b": frames, "c": frames[:1], "i": atoms}.items():
        np.save(name, array)
    run(f"fit a.npy b.npy -o out.npz --indices i.npy --device {device} --verify")
    assert_saved(pairs)
    run(f"fit b.npy c.npy -o out.npz --device {device}")
    assert_saved(sigmapack.fit(frames, frames[0], device=device))


def test_the_command_streams_pieces_that_equal_the_whole():
    frames = np.float32(RANDOM.standard_normal((300, 1, 1100, 3)))
    np.save("a.npy", frames)
    np.save("b.npy", frames[:3, 0])
    run("fit a.npy b.npy -o out.npz")
    assert_saved(sigmapack.fit(frames, frames[:3, 0]))


@everywhere
def test_planes_take_weights_viewpoints_and_padding(device):
    cloud = np.float32([[0, 0], [1, 0], [5, 5]])
    for given in ({"neighbours": [[0, 1, 3], [1, 0, -1]]}, {"weights": [1, 1, 0]}):
        points = cloud if "neighbours" in given else [cloud] * 2
        found = sigmapack.fit_plane(points, viewpoint=[[0, 1], [0, -1]], device=device, **given)
        assert_allclose(found.normal, [[0, 1], [0, -1]], atol=1e-6)
    with pytest.raises(TypeError, match="masked"):
        sigmapack.fit_plane(cloud, np.ma.masked_equal([[0, 1, 2]], 2))


def test_the_count_settles_a_doubtful_header():
    np.save("x.npy", X)
    np.save("y.npy", Y)
    np.save("mask.npy", [False, True, True])
    Path("bare.csv").write_text("0\n1\n1\n")
    Path("named.csv").write_text("0\n0\n1\n1\n")
    Path("series.csv").write_text(",0\n0,0.0\n1,1.0\n2,1.0\n")
    for weights in ("bare.csv", "named.csv", "series.csv", "mask.npy"):
        run(f"fit x.npy y.npy -o out.npz --weights {weights}")
        assert_saved(sigmapack.fit(X, Y, [0, 1, 1]))
    assert "booleans" in complaint("fit-plane mask.npy -o out.npz")


def test_the_nearest_are_scipys_even_with_repeats_and_flat_clouds():
    cloud = RANDOM.standard_normal((2000, 3))
    theirs = sigmapack.fit_plane(cloud, KDTree(cloud).query(cloud, 12)[1])
    assert_allclose(sigmapack.fit_plane(cloud, nearest=12).centre, theirs.centre, atol=1e-14)
    grid = np.stack([*np.mgrid[:70, :70], np.zeros((70, 70))], -1).reshape(-1, 3)
    cloud = np.concatenate([grid, grid, [[500, 0, 0]] * 5000, [[np.nan, 0, 0]]])
    normals = sigmapack.fit_plane(cloud, viewpoint=[0, 0, 1], nearest=16).normal
    assert_array_equal(normals[:9800], [[0, 0, 1]] * 9800)
    assert np.isnan(normals[9800:]).all()
    assert sigmapack.fit_plane(X, nearest=9).centre.shape == (3, 2)


@pytest.mark.parametrize("form", ["ascii", "binary_little_endian", "binary_big_endian"])
def test_a_ply_is_a_table_of_its_vertices(form):
    cloud = np.float32(RANDOM.standard_normal((50, 3)))
    head = f"ply\nformat {form} 1.0\ncomment a scan\nelement vertex 50\nproperty uchar red\n"
    head += "".join(f"property float {axis}\n" for axis in "xyz")
    head += "element face 0\nproperty list uchar int vertex_indices\nend_header\n"
    rows = np.zeros(50, [("red", "u1"), ("at", ">f4" if "big" in form else "<f4", 3)])
    rows["at"] = cloud
    text = "".join(f"0 {x} {y} {z}\n" for x, y, z in cloud).encode()
    whole = head.encode() + (text if form == "ascii" else rows.tobytes())
    Path("scan.ply").write_bytes(whole)
    run("fit-plane scan.ply -o out.npz --nearest 8")
    assert_saved(sigmapack.fit_plane(cloud, nearest=8))
    run("fit-plane scan.ply -o out.npz --columns z,x")
    assert_saved(sigmapack.fit_plane(cloud[:, [2, 0]]))
    Path("scan.ply").write_bytes(whole[:-100])
    assert "vertex" in complaint("fit-plane scan.ply -o out.npz")
