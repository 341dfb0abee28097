"""A derivative is right, or is refused: at equal values, and under each of PyTorch's tracers."""

import subprocess
import sys
from functools import partial

import pytest
import torch
from test_torch import ALL, near_identity, rotation_by_svd, symmetric
from torch.autograd import forward_ad, gradcheck, gradgradcheck
from torch.func import grad, hessian, jacfwd, jacrev, jvp, linearize, vmap
from torch.fx.experimental.proxy_tensor import make_fx
from torch.testing import assert_close

import sigmapack.torch as st


def rebuilt_by_svd(a, **keywords):
    u, s, vh = st.svd(a, **keywords)
    return u * s[..., None, :] @ vh


def rebuilt_by_eigh(a, **keywords):
    w, v = st.eigh((a + a.mT) / 2, **keywords)
    return v * w[..., None, :] @ v.mT


def backward(function):
    def gradient(a):
        a = a.clone().requires_grad_()
        function(a)[..., 0, 1].sum().backward()
        return a.grad

    return gradient


def dual(function):
    def tangent(a):
        with forward_ad.dual_level():
            result = function(forward_ad.make_dual(a, torch.ones_like(a).triu()))
            return forward_ad.unpack_dual(result).tangent

    return tangent


def compiled(function, **keywords):
    torch.compiler.reset()
    return torch.compile(function, backend="aot_eager", **keywords)


WAYS = {
    "backward": backward,
    "jacrev": jacrev,
    "jacfwd": jacfwd,
    "dual": dual,
    "vmap": lambda f: lambda a: vmap(grad(lambda a: f(a)[0, 1]))(a[None]),
    "compiled": lambda f: backward(compiled(f, fullgraph=True)),
    "compiled jacfwd": lambda f: compiled(jacfwd(f)),
}
TIED = [
    torch.eye(3),
    torch.eye(2).double(),
    torch.diag(torch.tensor([3.0, 0, 0])),
    torch.zeros(3, 3),
]
rebuilders = pytest.mark.parametrize(
    ("rebuilt", "plain"),
    [(rebuilt_by_svd, lambda a: a * 1), (rebuilt_by_eigh, symmetric(lambda a: a))],
)


@rebuilders
@pytest.mark.parametrize("way", WAYS.values(), ids=WAYS)
def test_a_loss_on_values_and_vectors_is_refused_at_a_tie_alone(rebuilt, plain, way):
    for a in TIED:
        with pytest.raises(RuntimeError, match=r'(polar|sym\.).*ties="ignore"'):
            way(rebuilt)(a)
    assert way(partial(rebuilt, ties="ignore"))(TIED[0]).isfinite().all()
    a = near_identity(3)[0].detach()
    assert_close(way(rebuilt)(a), way(plain)(a))


@pytest.mark.parametrize("name", list(WAYS)[:-1])
def test_a_loss_on_either_alone_is_right_at_a_tie(name):
    def energy(a):
        return (st.svd(a).S ** 2).sum(-1)[..., None, None] * torch.ones(3, 3)

    a, way = torch.eye(3), WAYS[name]
    assert_close(way(rotation_by_svd)(a), way(st.closest_rotation)(a))
    assert_close(way(energy)(a), way(lambda a: (a**2).sum() * torch.ones(3, 3))(a))


@rebuilders
@pytest.mark.parametrize("dtype", [torch.float32, torch.float64])
def test_what_passes_near_a_tie_is_within_one_percent(rebuilt, plain, dtype):
    passed, noise = 0, torch.randn(600, 3, 3, dtype=dtype, generator=torch.manual_seed(0))
    spreads = torch.logspace(1, 4, len(noise), dtype=dtype) * torch.finfo(dtype).eps
    for a in torch.eye(3) + spreads[:, None, None] * noise:
        try:
            found = backward(rebuilt)(a)
        except RuntimeError:
            continue
        assert_close(found, backward(plain)(a), atol=0.01, rtol=0)
        passed += 1
    assert 100 < passed < 500


@rebuilders
def test_ordinary_batches_are_not_refused(rebuilt, plain):
    a = torch.randn(20_000, 3, 3, generator=torch.manual_seed(0))
    for batch in [a, a * torch.tensor([100, 1, 0.01])]:
        assert_close(backward(rebuilt)(batch), backward(plain)(batch), atol=0.01, rtol=0)


@pytest.mark.parametrize("name", ["rotation", "fit", "logm", "energy"])
def test_every_tracer_gives_the_derivative(name):
    function, (a, d, other) = ALL[name], map(torch.clone, near_identity(3).detach())

    def tangent(a, d):
        return jvp(function, (a,), (d,))[1]

    right, slope = tangent(a, d), grad(lambda a: (function(a) ** 3).sum())
    assert right.abs().max() > 0.01
    assert_close(compiled(tangent, fullgraph=True)(a, d), right)
    assert_close(compiled(jacfwd(function), fullgraph=True)(a), jacrev(function)(a))
    assert_close(compiled(dual(function))(a), dual(function)(a))
    assert_close(dual(compiled(function))(a), dual(function)(a))
    assert_close(linearize(function, a)[1](d), right)
    assert_close(make_fx(lambda a: function(a))(a)(other), function(other))
    assert_close(compiled(slope, fullgraph=True)(a), slope(a))
    batch = torch.stack([a, other])
    assert_close(compiled(vmap(function), fullgraph=True)(batch), function(batch))


def test_the_older_vmap_is_refused_by_name():
    with pytest.raises(NotImplementedError, match="jacrev"):
        torch.autograd.functional.jacobian(st.closest_rotation, torch.eye(3), vectorize=True)


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (st.svdvals, torch.linalg.svdvals),
        (symmetric(st.eigvalsh), symmetric(torch.linalg.eigvalsh)),
    ],
)
def test_values_have_a_hessian_where_they_are_apart(ours, theirs):
    def loss(a):
        return (ours(a) ** 3).sum()

    a = near_identity(3)[0]
    right = hessian(lambda a: (theirs(a) ** 3).sum())(a)
    assert gradgradcheck(ours, a, check_fwd_over_rev=True)
    ways = [hessian(loss), jacfwd(jacfwd(loss)), jacrev(jacfwd(loss))]
    for second in [*ways, partial(torch.autograd.functional.hessian, loss)]:
        assert_close(second(a), right)
        with pytest.raises(RuntimeError, match="two values are equal"):
            second(torch.eye(3))


def test_a_gpu_call_does_not_crash_what_loads_another_llvm():
    program = """import numpy, torch, sigmapack
sigmapack.svd(numpy.eye(3, dtype="f4"), device="gpu")
x = torch.eye(3)
torch.optim.SGD([x], 0.1)
import sigmapack.torch
sigmapack.torch.fit(x, x)"""
    subprocess.run([sys.executable, "-c", program], check=True)


def test_no_cuda_graph_captures_the_operators():
    for name in ["run", "fit", "require_gaps"]:
        assert torch.Tag.cudagraph_unsafe in getattr(torch.ops.sigmapack, name).default.tags


def test_the_unread_triangle_does_not_matter():
    a = torch.tensor([[1, torch.nan], [0.5, 2]])
    assert_close(st.eigvalsh(a), torch.linalg.eigvalsh(a))
    assert_close(st.eigh(a.mT, "U").eigenvalues, torch.linalg.eigvalsh(a))
    assert st.eigvalsh(a, "U").isnan().all()


def test_gradcheck_may_nudge_one_entry_of_a_small_tensor():
    assert gradcheck(st.sym.logm, (0.01 * torch.eye(3).double()).requires_grad_())
