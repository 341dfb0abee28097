"""Matrices at the edge of having a result, on every device."""

import inspect
import pydoc
import subprocess
import sys
import warnings
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

import sigmapack as sp

f32 = np.float32
anywhere = pytest.mark.parametrize(
    "how",
    [{"dtype": "f8"}, {"dtype": "f4"}, {"dtype": "f4", "device": "gpu"}],
    ids=["f64", "f32", "gpu"],
)


def flat(count, size, rank, seed=0, whole=False):
    random = np.random.default_rng(seed)
    shape = (count, size, rank)
    x = random.integers(-9, 10, shape) if whole else random.standard_normal(shape) * 10
    return x @ x.swapaxes(1, 2)


@anywhere
def test_pinv_cuts_a_row_of_rounding_noise(how):
    a = [[1, 2, 3], [4, 5, 7], [5e-17, -4e-16, -1e-16]]
    assert_allclose(sp.pinv(a, **how), np.linalg.pinv(a), atol=1e-5)


@anywhere
@pytest.mark.parametrize("function", [sp.sym.logm, sp.sym.inv_sqrtm])
@pytest.mark.parametrize(("size", "rank"), [(3, 2), (3, 1), (2, 1)])
def test_a_singular_matrix_is_never_definite(how, function, size, rank):
    with pytest.warns(sp.LossWarning, match="not positive definite"):
        assert np.isnan(function(flat(3000, size, rank, whole=True), **how)).all()


@anywhere
def test_a_badly_scaled_definite_matrix_keeps_its_logarithm(how):
    values = np.array([1e-12, 1, 1e-6])
    assert_allclose(sp.sym.logm(np.diag(values), **how), np.diag(np.log(values)), atol=1e-5)


@anywhere
@pytest.mark.parametrize("floor", [1e-20, 1e-8, 1e-6, 1e-4])
@pytest.mark.parametrize(("size", "rank"), [(3, 2), (3, 1), (2, 1)])
def test_any_floor_gives_a_definite_matrix(how, floor, size, rank):
    a = np.concatenate([flat(20_000, size, rank), flat(3000, size, rank, whole=True)])
    assert np.isfinite(sp.sym.logm(sp.sym.clamp(a, min=floor, **how), **how)).all()


def test_a_floor_that_can_be_kept_is_exact():
    assert_allclose(sp.sym.clamp(f32(np.diag([100, 0, 50])), 1e-8), np.diag([100, 1e-8, 50]))


@pytest.mark.parametrize(("size", "rank"), [(3, 2), (3, 1), (2, 1)])
def test_a_flat_covariance_that_was_stored_as_f32_has_a_root(size, rank):
    a = f32(flat(3000, size, rank)).astype("f8")
    root = sp.sym.sqrtm(a)
    assert (abs(root @ root - a).max(axis=(1, 2)) < 1e-6 * a.max(axis=(1, 2))).all()


@anywhere
def test_inv_reaches_as_far_as_rounding_allows(how):
    assert_allclose(sp.inv([[60, 59], [61, 60]], **how), [[60, -59], [-61, 60]], rtol=1e-6)
    u, _, vt = np.linalg.svd(np.random.default_rng(0).standard_normal((3000, 3, 3)))
    a = f32(u * [1, 0.1, 1e-4] @ vt)
    assert abs(sp.inv(a, **how) - np.linalg.inv(a.astype("f8"))).max() < 20


@anywhere
@pytest.mark.parametrize("size", [2, 3])
def test_det_and_inv_take_rows_and_columns_of_any_scale(how, size):
    random, reach = np.random.default_rng(0), 140 if how["dtype"] == "f8" else 16
    b = f32(random.standard_normal((500, size, size)) + 5 * np.eye(size)).astype("f8")
    powers = random.integers(-3 * reach, 3 * reach, (2, 500, size)) * 3 // 4
    rows, columns = np.ldexp(1.0, powers - powers.sum(axis=-1, keepdims=True) // size)
    a = rows[:, :, None] * b * columns[:, None]
    assert_allclose(sp.det(a, **how), np.linalg.det(b) * (rows * columns).prod(axis=1), rtol=1e-5)
    unscaled = columns[:, :, None] * sp.inv(a, **how) * rows[:, None]
    assert_allclose(unscaled, np.linalg.inv(b), atol=1e-4)


def test_the_widest_scales():
    assert_allclose(sp.det(f32([[1e30, 1e-30], [1e30, 2e-30]])), 1, rtol=1e-6)
    assert_allclose(sp.linalg.det(np.array([[1e300, 1e-300], [1e300, 2e-300]])), 1)
    assert_allclose(sp.inv(f32(np.diag([1e13, 1e-13]))), np.diag([1e-13, 1e13]), rtol=1e-6)
    assert_allclose(sp.inv(np.diag([1e100, 1, 1e-100])), np.diag([1e-100, 1, 1e100]))


def test_a_determinant_that_underflows_does_not_say_singular():
    a = f32(1e-16 * np.eye(3))
    with pytest.raises(ValueError, match=r"too small for f32.*float64"):
        sp.det(a)
    with pytest.warns(sp.LossWarning):
        assert sp.det(a, dtype=f32) > 0
    assert_allclose(sp.det(a, dtype="f8"), 1e-48, rtol=1e-6)
    with warnings.catch_warnings(action="error"):
        assert sp.det(f32(1e-16 * np.ones((3, 3)))) == 0
        assert sp.linalg.det(1e-200 * np.eye(3)) == 0


def test_every_function_is_real_and_its_help_is_short():
    assert {"svd_gradient", "clamp_derivative", "log_strain_gradient"} <= set(dir(sp))
    for function in filter(inspect.isfunction, [getattr(sp, name) for name in sp.__all__]):
        assert function.__doc__ and len(str(inspect.signature(function))) < 700, function
        assert "_SupportsArray" not in pydoc.render_doc(function)


@pytest.mark.parametrize("name", ["python/generate.py", "docs/tables.py"])
def test_generated_files_are_up_to_date(name):
    script = Path(__file__).parents[2] / name
    subprocess.run([sys.executable, script, "--check"], check=True)
