"""Fits of sets of points, against SciPy, and the command against Python."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial import KDTree
from scipy.spatial.transform import Rotation
from test_command import complaint, in_scratch_folder, run  # noqa: F401

import sigmapack

RANDOM = np.random.default_rng(0)
everywhere = pytest.mark.parametrize("device", ["cpu", "gpu"])


def assert_saved(results):
    with np.load("out.npz") as saved:
        for name, result in results._asdict().items():
            assert_array_equal(saved[name], result, strict=True)


def test_a_weighted_fit_is_scipys_and_the_commands():
    source, target = RANDOM.standard_normal((20, 3)), RANDOM.standard_normal((4, 5, 20, 3))
    weights = RANDOM.random(20)
    found = sigmapack.fit(source, target, weights)
    p, q = (x - np.average(x, 0, weights) for x in (source, target[1, 2]))
    turn, distance = Rotation.align_vectors(q, p, weights)
    assert_allclose(found.rotation[1, 2], turn.as_matrix(), atol=1e-13)
    assert_allclose(found.rms[1, 2], distance / weights.sum() ** 0.5)
    for name, array in {"source": source, "target": target, "weights": weights}.items():
        np.save(name, array)
    run("fit source.npy target.npy -o out.npz --weights weights.npy --scale --verify")
    assert_saved(sigmapack.fit(source, target, weights, scale=True))


@pytest.mark.parametrize("size", [2, 3])
def test_survey_coordinates_keep_their_millimetres(size):
    source = RANDOM.uniform(-50, 50, (100_000, size)) + [4e5, 5e6, 300][:size]
    turn = Rotation.from_rotvec([0, 0, 0.3]).as_matrix()[:size, :size]
    target = 1.0004 * source @ turn.T + 1e3
    found = sigmapack.fit(source, target, scale=True)
    assert_allclose((target - found.translation) @ found.rotation / found.scale, source, 0, 1e-7)
    assert found.rms < 1e-8


@everywhere
def test_a_rod_keeps_its_twist(device):
    axes = Rotation.random(200, RANDOM)
    rods = np.float32(np.linspace(-1, 2, 7)[:, None] * axes.apply([1, 0, 0])[:, None])
    rest, spun = np.eye(3) + 0 * axes.as_matrix(), Rotation.from_rotvec(rods[:, 0])
    h = np.float32(rods[:, 0, :, None] * rods[:, 0, None, :])
    for previous, right in [(None, rest), (spun.as_matrix(),) * 2]:
        found = sigmapack.fit(rods, rods, previous=previous, device=device)
        assert_allclose(found.rotation, right, atol=1e-5)
        assert_allclose(
            sigmapack.closest_rotation(h, previous=previous, device=device), right, 0, 1e-5
        )
    np.save("h.npy", h)
    np.save("q.npy", spun.as_quat())
    run(f"rotation h.npy -o out.npy --quat --previous q.npy --device {device} --verify")
    assert_allclose(np.load("out.npy"), spun.as_quat(), atol=1e-5)


@everywhere
def test_ragged_neighbours_give_normals_that_face_the_viewpoint(device):
    cloud = RANDOM.standard_normal((3000, 3))
    cloud /= np.linalg.norm(cloud, axis=1, keepdims=True)
    neighbours = KDTree(cloud).query_ball_point(cloud, 0.25)
    found = sigmapack.fit_plane(cloud, neighbours, [0, 0, 0], device=device)
    assert (found.normal * cloud).sum(1).max() < -0.99
    covariance = np.cov(cloud[neighbours[7]].T, bias=True)
    assert_allclose(found.variances[7], np.linalg.eigvalsh(covariance), atol=1e-7)
    np.savetxt("cloud.csv", cloud, delimiter=",", header="x,y,z", comments="")
    np.save("flat.npy", np.concatenate(neighbours))
    np.savetxt("lengths.txt", list(map(len, neighbours)), "%d")
    sets = "--neighbours flat.npy --lengths lengths.txt"
    run(f"fit-plane cloud.csv -o out.npz {sets} --viewpoint -0,0,0 --device {device}")
    assert_saved(found)


def test_a_gpu_takes_many_long_sets_and_one_of_any_length():
    cloud = np.float32(RANDOM.standard_normal((100_000, 3)) * [3, 2, 1])
    sets = np.broadcast_to(np.arange(100_000), (30, 100_000))
    for members in (sets, sets.reshape(1, -1)):
        found = sigmapack.fit_plane(cloud, members, device="gpu")
        assert_allclose(found.variances, [[1, 4, 9]] * len(members), 0.02)


def test_sets_with_nothing_in_them():
    nothing = sigmapack.fit(np.zeros((2, 0, 3)), np.zeros((2, 0, 3)))
    assert_array_equal(nothing.rotation, [np.eye(3)] * 2)
    assert nothing.scale.tolist() == [1, 1] and not nothing.translation.any()
    points = [[0, 0], [1, 0], [np.nan, 0]]
    assert sigmapack.fit(points, points, [1, 1, 0]).rms < 1e-15
    assert np.isnan(sigmapack.fit(points, points).rotation).all()
    normals = sigmapack.fit_plane(points, [[], [0, 1], [1, 2]]).normal
    assert_array_equal(normals, [[np.nan] * 2, [0, 1], [np.nan] * 2])
    assert sigmapack.fit_plane(np.zeros((0, 5, 3))).normal.shape == (0, 3)


@everywhere
def test_bad_input_is_refused(device):
    cloud = RANDOM.standard_normal((5, 3))
    for neighbours, cause in [([[0, 1], [5, 2]], "set 1 has the index 5"), ([[-1, 0]], "holds -1")]:
        with pytest.raises(ValueError, match=cause):
            sigmapack.fit_plane(cloud, neighbours, device=device)
    for given, cause in [([cloud[:4]], "shape"), ([cloud, [1, 1, 1, 1, -1]], "negative")]:
        with pytest.raises(ValueError, match=cause):
            sigmapack.fit(cloud, *given, device=device)
    np.save("cloud.npy", cloud)
    np.save("fewer.npy", cloud[:4])
    assert "shape" in complaint("fit cloud.npy fewer.npy -o out.npz")
    assert "whole numbers" in complaint("fit-plane cloud.npy -o out.npz --neighbours fewer.npy")
