import doctest
import tracemalloc

import numpy as np
import pytest
import scipy.linalg
from numpy.testing import assert_allclose, assert_array_equal

import sigmapack

everywhere = pytest.mark.parametrize("device", ["cpu", "gpu"])
both_sizes = pytest.mark.parametrize("size", [2, 3])


def gaussian(*shape):
    return np.random.default_rng(0).standard_normal(shape, dtype=np.float32)


@everywhere
@both_sizes
def test_svd_is_numpys(device, size):
    a = gaussian(50, 100, size, size)
    u, s, vh = sigmapack.svd(a, device=device)
    exact = np.linalg.svd(a.astype(float))
    assert [(x.shape, x.dtype) for x in (u, s, vh)] == [(x.shape, np.float32) for x in exact]
    assert_allclose(s, exact.S, atol=3e-6)
    assert_allclose(sigmapack.svdvals(a, device=device), exact.S, atol=3e-6)
    assert_allclose(u * s[..., None, :] @ vh, a, atol=5e-6)


@pytest.mark.parametrize("method", ["direct", "jacobi"])
def test_signed_factors_are_rotations(method):
    a = gaussian(1000, 3, 3)
    u, s, vh = sigmapack.svd(a, signed=True, method=method)
    assert_allclose(np.linalg.det([u, vh, sigmapack.polar(a, signed=True).u]), 1, atol=1e-5)
    assert_allclose(s.prod(axis=-1), np.linalg.det(a), atol=3e-5)
    assert_allclose(sigmapack.svdvals(a, signed=True), s, atol=1e-5)


@everywhere
@both_sizes
def test_polar_is_scipys(device, size):
    a = gaussian(200, size, size)
    exact = np.array([scipy.linalg.polar(matrix) for matrix in a.astype(float)])
    assert_allclose(np.stack(sigmapack.polar(a, device=device), axis=1), exact, atol=1e-5)


@everywhere
@both_sizes
@pytest.mark.parametrize("triangle", "LU")
def test_eigh_is_numpys(device, size, triangle):
    a = gaussian(200, size, size)
    w, v = sigmapack.eigh(a, triangle, device=device)
    exact = np.linalg.eigh(a.astype(float), triangle)
    assert_allclose(w, exact.eigenvalues, atol=3e-6)
    assert_allclose(abs((v * exact.eigenvectors).sum(axis=-2)), 1, atol=1e-5)


@everywhere
@both_sizes
def test_pinv_is_numpys(device, size):
    a = gaussian(200, size, size)
    assert_allclose(sigmapack.pinv(a, 0.2, device=device), np.linalg.pinv(a, 0.2), atol=3e-5)
    assert_allclose(sigmapack.pinv(np.ones((size, size))), 1 / size**2, atol=1e-6)


def test_any_real_array_gives_the_same_result():
    a = np.arange(36).reshape(4, 3, 3) % 7
    expected = sigmapack.svdvals(a.astype(np.float32))
    frozen = np.frombuffer(b"\0" + a.astype("f4").tobytes(), "f4", offset=1).reshape(a.shape)
    strided = np.repeat(a.astype("f4"), 2, axis=-1)[..., ::2]
    for same in [a, a.tolist(), a.astype(">f8"), np.asfortranarray(a), strided, frozen]:
        assert_array_equal(sigmapack.svdvals(same, dtype="f4"), expected)
    assert sigmapack.svd(np.empty((0, 5, 2, 2)), device="gpu").S.shape == (0, 5, 2)


def test_contiguous_float32_is_not_copied():
    a = gaussian(100_000, 3, 3)
    tracemalloc.start()
    values = sigmapack.svdvals(a)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert values.nbytes <= peak < values.nbytes + a.nbytes / 10


@pytest.mark.parametrize(
    ("arguments", "error", "cause"),
    [
        ({"a": np.eye(4)}, ValueError, 'shape="2x2"'),
        ({"a": 1.0}, ValueError, "shape"),
        ({"a": np.eye(2) * 1j}, TypeError, "complex"),
        ({"a": None}, TypeError, "object"),
        ({"a": np.ma.masked_equal(np.eye(2), 0)}, TypeError, "masked"),
        ({"a": np.eye(2) * 1e300, "dtype": "f4"}, ValueError, "cannot hold"),
        ({"a": np.eye(2) * 1e-300, "device": "gpu"}, ValueError, "cannot hold"),
        ({"a": np.eye(2), "method": "jacobi"}, ValueError, "direct method"),
        ({"a": np.eye(2), "method": "polar"}, ValueError, "method"),
        ({"a": np.eye(2), "device": "abacus"}, ValueError, "abacus"),
        ({"a": np.eye(2), "device": 0}, TypeError, "device"),
    ],
)
def test_bad_input_names_its_cause(arguments, error, cause):
    with pytest.raises(error, match=cause):
        sigmapack.svd(**arguments)


def test_the_docstrings_examples_run():
    for module in (sigmapack._linalg, sigmapack._transforms, sigmapack._codec, sigmapack._fixed):
        failed, tried = doctest.testmod(module)
        assert tried and not failed
