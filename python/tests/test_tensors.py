"""Determinants, functions of tensors and gradients, against SciPy and finite differences."""

import numpy as np
import pytest
import scipy.linalg
from numpy.testing import assert_allclose, assert_array_equal
from test_command import complaint, in_scratch_folder, run  # noqa: F401

import sigmapack
from sigmapack import sym

RANDOM = np.random.default_rng(0)
ORDER = "xx,yy,zz,xy,xz,yz"
ROWS, COLUMNS = [0, 1, 2, 0, 0, 1], [0, 1, 2, 1, 2, 2]
FUNCTIONS = {
    "sqrt": (sym.sqrtm, scipy.linalg.sqrtm),
    "inv-sqrt": (sym.inv_sqrtm, lambda a: np.linalg.inv(scipy.linalg.sqrtm(a))),
    "log": (sym.logm, scipy.linalg.logm),
    "exp": (sym.expm, scipy.linalg.expm),
}
everywhere = pytest.mark.parametrize("device", ["cpu", "gpu"])


def definite(size):
    f = np.eye(size) + 0.3 * RANDOM.standard_normal((20, size, size))
    return f.swapaxes(1, 2) @ f + 0.1 * np.eye(size)


@pytest.mark.parametrize("name", FUNCTIONS)
def test_functions_are_scipys_whole_and_packed(name):
    ours, theirs = FUNCTIONS[name]
    for a in (definite(2), definite(3)):
        right = np.array([theirs(one) for one in a])
        assert_allclose(ours(a), right, rtol=1e-12, atol=1e-13)
        assert_allclose(ours(a, device="gpu"), right, rtol=1e-4, atol=1e-5)
    np.save("six.npy", a[:, ROWS, COLUMNS])
    run(f"sym {name} six.npy -o out.npy --packed {ORDER} --verify")
    assert_array_equal(np.load("out.npy"), ours(a)[:, ROWS, COLUMNS])
    assert_array_equal(ours(a[:, ROWS, COLUMNS], packed=ORDER), np.load("out.npy"))


def test_a_clamp_needs_a_limit_and_leaves_the_rest_alone():
    a = definite(3)
    assert_array_equal(sym.clamp((a + a.swapaxes(1, 2)) / 2, 0.01), (a + a.swapaxes(1, 2)) / 2)
    assert_allclose(
        np.linalg.eigvalsh(sym.clamp(a, 0.8, 1.2)), np.linalg.eigvalsh(a).clip(0.8, 1.2)
    )
    np.save("a.npy", a)
    run("sym clamp a.npy -o out.npy --min -1 --max 1")
    assert_array_equal(np.load("out.npy"), sym.clamp(a, -1, 1))
    assert "--min" in complaint("sym clamp a.npy -o -")
    with pytest.raises(ValueError, match="low to high"):
        sym.clamp(a, 2, 1)


def test_what_is_not_symmetric_is_refused():
    np.save("a.npy", a := np.array([[2.0, 0], [1, 2]]))
    assert "not symmetric" in complaint("sym log a.npy -o -")
    with pytest.raises(ValueError, match="not symmetric"):
        sym.logm(a)
    assert_array_equal(sym.logm(a, triangle="lower"), sym.logm([[2, 1], [1, 2]]))


def test_a_negative_eigenvalue_spoils_its_matrix_alone():
    with pytest.warns(sigmapack.LossWarning, match=r"negative in some direction, at a\[1\]"):
        roots = sym.sqrtm([np.diag([4, -1e-16]), np.diag([4, -1e-3])])
    assert_array_equal(roots, [np.diag([2, 0]), np.full((2, 2), np.nan)])


@everywhere
def test_a_small_strain_keeps_its_digits(device):
    g = (1e-6 * RANDOM.standard_normal((100, 3, 3))).astype("f4")
    right = sigmapack.log_strain(np.eye(3) + g)
    found = sigmapack.log_strain(g, displacement=True, device=device)
    assert_allclose(found, right, atol=1e-12, rtol=0)
    np.save("g.npy", g)
    run("log-strain g.npy -o out.npy --displacement --side left")
    assert_array_equal(np.load("out.npy"), sigmapack.log_strain(g.swapaxes(1, 2), "right", True))


@everywhere
def test_a_determinant_survives_any_scaling(device):
    a = np.float32([np.diag([1e30, 1, 1e-30]), [[1, 2, 3], [4, 5, 6], [7, 8, 9]]])
    assert_allclose(sigmapack.det(a, device=device), [1, 0], rtol=1e-6)


@everywhere
@pytest.mark.parametrize("gap", [0, 1e-7, 3e-6, 1e-4, 1e-2])
def test_a_loss_on_the_rotation_has_its_gradient_through_the_vectors_at_any_gap(device, gap):
    a = np.float32(np.eye(3) + gap * RANDOM.standard_normal((500, 3, 3)))
    by_r = np.float32(RANDOM.standard_normal(a.shape))
    u, s, vt = sigmapack.svd(a, device=device)
    by = [by_r @ vt.swapaxes(1, 2), 0 * s, u.swapaxes(1, 2) @ by_r]
    found = sigmapack.svd_gradient(u, s, vt, *by, device=device)
    errors = np.linalg.norm(
        found - sigmapack.rotation_derivative(a.astype("f8"), by_r), axis=(1, 2)
    )
    assert (errors <= 16 * 2.0**-23 * np.linalg.norm(by_r, axis=(1, 2))).all()


def test_derivatives_are_finite_differences():
    a, d = definite(3), definite(3)
    for name, given in [
        ("polar", [a]),
        ("svd", sigmapack.svd(a)),
        ("eigh", sigmapack.eigh(a, "L")),
    ]:
        after, before = (getattr(sigmapack, name)(a + step * d) for step in (1e-6, -1e-6))
        changes = getattr(sigmapack, f"{name}_derivative")(*given, d)
        for change, high, low in zip(changes, after, before, strict=True):
            assert_allclose(change, (high - low) / 2e-6, atol=1e-6)
