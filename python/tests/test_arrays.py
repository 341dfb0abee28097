"""Precision, strides and `out=`."""

import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import sigmapack

RANDOM = np.random.default_rng(0)


@pytest.mark.parametrize("size", [2, 3])
def test_float64_keeps_its_digits_and_its_range(size):
    a = RANDOM.standard_normal((1000, size, size))
    u, s, vh = sigmapack.svd(a * 1e250)
    assert_allclose(u * (s / 1e250)[:, None] @ vh, a, atol=1e-14, rtol=0)
    assert_allclose(
        sigmapack.eigvalsh(a, "L", dtype=float), np.linalg.eigvalsh(a), atol=1e-14, rtol=0
    )
    shift = np.array([[1, 0, 1920], [0, 1, 1080], [0, 0, 1]])
    assert_allclose(sigmapack.pinv(shift, dtype="f8"), np.linalg.inv(shift), atol=1e-5)
    with pytest.raises(ValueError, match="computes in f32"):
        sigmapack.svd(a, dtype="f8", device="gpu")
    with pytest.raises(ValueError, match="float32 or float64"):
        sigmapack.svd(a, dtype="f2")


STRIDED = {
    "corner": lambda m: m[..., :3, :3],
    "other corner": lambda m: m[..., 1:, 1:],
    "transposed": lambda m: m[..., :3, :3].swapaxes(-1, -2),
    "2x2": lambda m: m[..., 2:, :2],
    "spaced": lambda m: m[:, ::2, :3, :3],
    "reversed": lambda m: m[::-1, :, :3, :3],
    "every other entry": lambda m: m[..., ::2, ::2],
    "repeated": lambda m: np.broadcast_to(m[0, 0, :3, :3], (*m.shape[:2], 3, 3)),
}


@pytest.mark.parametrize(("given", "dtype"), [("f4", "f4"), ("f8", "f8"), ("f8", "f4")])
@pytest.mark.parametrize("name", STRIDED)
def test_strides_change_nothing_and_cost_no_full_copy(name, given, dtype):
    a = STRIDED[name](RANDOM.random((3, 200_001, 4, 4), dtype=given))
    out = np.empty(a.shape[:-1], dtype)
    tracemalloc.start()
    assert sigmapack.svdvals(a, dtype=dtype, out=out) is out
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < a.size * out.itemsize / 2
    assert_array_equal(out, sigmapack.svdvals(a.astype(dtype, order="C"), dtype=dtype))


@pytest.mark.parametrize("device", ["cpu", "gpu"])
def test_out_may_be_strided_or_lie_over_the_input(device):
    m = RANDOM.random((70_000, 4, 4), dtype="f4")
    right = m.copy()
    right[:, :3, :3] = sigmapack.closest_rotation(m[:, :3, :3], device=device)
    sigmapack.closest_rotation(m[:, :3, :3], out=m[:, :3, :3], device=device)
    assert_allclose(m, right, atol=1e-3)

    a = RANDOM.random((70_000, 3, 3), dtype="f4")
    right = sigmapack.polar(a, device=device)
    found = sigmapack.polar(a, out=(a[::-1], None), device=device)
    assert_array_equal(found, right)
    assert np.shares_memory(found.u, a)


def test_a_wrong_out_is_named_and_left_alone():
    a, r = np.ones((5, 3, 3), "f4"), np.zeros((5, 3, 3), "f4")
    for out, cause in [
        (r, "2 array"),
        ((r, r), "overlap"),
        ((r, r[1:].copy()), "shape"),
        ((r, r.astype("f8")), "float32"),
        ((r, np.ma.array(a, mask=True)), "plain arrays"),
        ((r, np.broadcast_to(a[0], a.shape)), "read-only"),
    ]:
        with pytest.raises((ValueError, TypeError), match=cause):
            sigmapack.polar(a, out=out)
    assert not r.any()
