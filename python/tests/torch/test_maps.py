"""Functions of singular values and of eigenvalues, against the same written with no factors."""

import pytest
import torch
from torch.func import grad, jacfwd, jacrev, vmap
from torch.testing import assert_close
from torch.utils.checkpoint import checkpoint

import sigmapack.torch as st

GAPS = [0, 1e-15, 1e-12, 1e-9, 1e-7, 1e-6, 1e-5, 1e-4, 1e-3, 1e-2, 0.1, 1]


def matrices(n, is_symmetric, dtype=torch.float64):
    """Near ties of every width, then the identity, zero, and one that is mirrored."""
    torch.manual_seed(0)
    u, v = torch.linalg.qr(torch.randn(2, len(GAPS), n, n, dtype=torch.float64))[0]
    s = 1 + torch.tensor(GAPS, dtype=torch.float64)[:, None] * torch.arange(n)
    one = torch.eye(n, dtype=torch.float64)
    special = torch.stack([one, 0 * one, one * torch.tensor([-1, 1, 1][:n])])
    return torch.cat([u * s[:, None] @ (u if is_symmetric else v).mT, special]).to(dtype)


def by_values(a, c, is_symmetric=False):
    def f(s):
        return c * s**3 + s * (s**4).sum(-1, keepdim=True)

    return st.sym.map_eigenvalues(a, f) if is_symmetric else st.map_singular_values(a, f)


def by_products(a, c, is_symmetric=False):
    a = (a + a.mT) / 2 if is_symmetric else a
    return c * a @ a.mT @ a + a * ((a.mT @ a) ** 2).sum((-2, -1), keepdim=True)


@pytest.mark.parametrize("n", [2, 3])
@pytest.mark.parametrize("is_symmetric", [False, True])
@pytest.mark.parametrize(("dtype", "error"), [(torch.float64, 2e-9), (torch.float32, 1e-3)])
@pytest.mark.parametrize("mode", [jacfwd, jacrev])
def test_derivatives_are_right_at_ties_and_near_them(n, is_symmetric, dtype, error, mode):
    a, c = matrices(n, is_symmetric, dtype), torch.tensor(0.7, dtype=dtype)
    found, right = (
        vmap(mode(lambda a, c, of=of: of(a, c, is_symmetric), (0, 1)), (0, None))(a, c)
        for of in (by_values, by_products)
    )
    assert_close(found, right, atol=error, rtol=error)


@pytest.mark.parametrize("wrap", ["eager", "checkpoint", "compile"])
def test_backward_reaches_the_matrix_and_the_parameters(wrap):
    run = {
        "eager": by_values,
        "checkpoint": lambda a, c: checkpoint(by_values, a, c, use_reentrant=False),
        "compile": torch.compile(by_values, fullgraph=True, backend="aot_eager"),
    }[wrap]
    given = matrices(3, False).requires_grad_(), torch.tensor(0.7).double().requires_grad_()
    by = torch.randn_like(given[0])
    found, right = (torch.autograd.grad(of(*given), given, by) for of in (run, by_products))
    assert_close(found, right, atol=1e-8, rtol=1e-8)
    alone = torch.autograd.grad(by_values(given[0].detach(), given[1]), given[1], by)
    assert_close(alone[0], right[1])


def test_a_constant_function_gives_the_derivative_of_the_closest_rotation():
    a = torch.randn(50, 3, 3, dtype=torch.float64, requires_grad=True)
    by = torch.randn_like(a)
    found = st.map_singular_values(a, torch.ones_like, signed=True)
    right = st.closest_rotation(a)
    assert_close(*(torch.autograd.grad(x, a, by) for x in (found, right)))


def test_a_second_derivative_and_bad_input_raise():
    a, c = torch.eye(3), torch.tensor(0.7)
    for first, second in [(0, 0), (0, 1), (1, 0)]:
        for outer in (jacfwd, jacrev):
            with pytest.raises(NotImplementedError, match="second derivative"):
                outer(grad(lambda a, c: by_values(a, c).sum(), first), second)(a, c)
    with pytest.raises(ValueError, match="not symmetric"):
        st.sym.map_eigenvalues(torch.rand(3, 3).triu(), torch.exp)
    with pytest.raises(ValueError, match="shape"):
        st.map_singular_values(a, torch.sum)


def test_the_error_at_a_tie_names_them():
    a = torch.eye(3, requires_grad=True)
    u, s, vh = st.svd(a)
    with pytest.raises(RuntimeError, match="map_singular_values"):
        (u * s @ vh).sum().backward()
    w, v = st.eigh(a)
    with pytest.raises(RuntimeError, match="map_eigenvalues"):
        (v * w @ v.mT).sum().backward()


@pytest.mark.parametrize("clamp", [st.clamp_singular_values, st.sym.clamp])
def test_limits_may_be_tensors_with_gradients(clamp):
    a = matrices(3, True)[[0, 3, 8, 10, 11, 12]]
    low = torch.tensor([1.1, 0.5, 1.0004, 1.05, 0.3, 0.2], dtype=a.dtype, requires_grad=True)
    high = torch.tensor(1.15, dtype=a.dtype, requires_grad=True)
    each = torch.stack([clamp(m, it.item(), high.item()) for m, it in zip(a, low, strict=True)])
    assert_close(clamp(a, low, high), each)
    assert torch.equal(clamp(a, low, high)[5], a[5]) and clamp(a, high, low / 2).isnan().all()

    def symmetric(a, *limits):
        return clamp((a + a.mT) / 2, *limits)

    a.requires_grad_()
    assert torch.autograd.gradcheck(symmetric, (a, low, high), check_forward_ad=True)
    assert torch.autograd.gradcheck(symmetric, (a, 1.0004, 1.15), check_forward_ad=True)


def test_a_faint_floor_that_is_a_tensor_gives_definite_matrices():
    axes = torch.randn(2000, 3, 2)
    lifted = st.sym.clamp(axes @ axes.mT, torch.full((2000,), 1e-20))
    assert (torch.linalg.eigvalsh(lifted.double()) > 0).all()


def test_quaternions_may_have_w_first():
    a = torch.randn(9, 4, 4) * torch.tensor([1, 1, 1, 0])[:, None] + torch.diag(torch.eye(4)[3])
    q = st.closest_quat(a[:, :3, :3])
    assert_close(st.closest_quat(a[:, :3, :3], scalar_first=True), q.roll(1, -1))
    assert_close(
        st.closest_quat(0 * a[:, :3, :3], previous=q.roll(1, -1), scalar_first=True), q.roll(1, -1)
    )
    assert_close(st.decompose(a, scalar_first=True).rotation, st.decompose(a).rotation.roll(1, -1))
