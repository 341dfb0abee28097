"""Inverses, quaternions, transforms, packed tensors, and strains at a high condition."""

from functools import partial

import pytest
import torch
from torch.autograd import gradcheck, gradgradcheck
from torch.func import grad, vmap
from torch.testing import assert_close

import sigmapack as sp
import sigmapack.torch as st

ORDER = "xx,yy,zz,yz,xz,xy"


def gaussian(*shape):
    return torch.randn(*shape, dtype=torch.float64, generator=torch.Generator().manual_seed(1))


def check(function, a, twice=True):
    a = a.clone().requires_grad_()
    assert gradcheck(function, a, check_forward_ad=True)
    assert not twice or gradgradcheck(function, a)


@pytest.mark.parametrize("size", [2, 3])
@pytest.mark.parametrize("name", ["inv", "pinv", "closest_quat"])
def test_it_is_numpys_and_has_derivatives(name, size):
    a, function = gaussian(4, size, size), getattr(st, name)
    assert_close(function(a), torch.from_numpy(getattr(sp, name)(a.numpy())))
    assert_close(vmap(function)(a), function(a))
    check(function, a)


def test_pinv_is_differentiated_among_matrices_of_one_rank():
    check(lambda x: st.pinv(x @ gaussian(2, 3)), gaussian(4, 3, 2))


@pytest.mark.parametrize(
    ("shape", "dim"),
    [((4, 4), None), ((3, 4), None), ((3, 3), 3), ((2, 3), None), ((2, 2), None), ((3, 3), 2)],
)
def test_decompose(shape, dim):
    def parts(a):
        if shape == (4, 4) or dim == 2:
            last = torch.eye(shape[0], dtype=a.dtype)[-1:].expand(len(a), 1, -1)
            a = torch.cat([a[:, :-1], 2 * last], 1)
        return a, st.decompose(a, dim=dim)

    a, found = parts(gaussian(4, *shape))
    for ours, numpys in zip(found, sp.decompose(a.numpy(), dim=dim), strict=True):
        assert_close(ours, torch.from_numpy(numpys))
    check(lambda a: parts(a)[1][:3], gaussian(4, *shape))


def test_a_previous_rotation_settles_a_free_twist():
    rope, previous = torch.diag(torch.tensor([1.0, 0, 0])), torch.tensor([0.6, 0, 0, 0.8])
    assert_close(st.closest_quat(rope, previous=previous), previous)
    check(partial(st.closest_rotation, previous=torch.eye(3)), gaussian(4, 3, 3), twice=False)


@pytest.mark.parametrize("function", [st.sym.logm, st.eigvalsh, partial(st.sym.clamp, max=5)])
def test_packed_tensors(function):
    rows = gaussian(4, 6) * 0.5 + torch.tensor([3, 6, 9, 0, 0, 0])
    whole = function(rows[:, [0, 5, 4, 5, 1, 3, 4, 3, 2]].reshape(4, 3, 3))
    wanted = whole if whole.ndim == 2 else whole.flatten(1)[:, [0, 4, 8, 5, 2, 1]]
    assert_close(function(rows, packed=ORDER), wanted)
    assert_close(
        torch.compile(function, backend="aot_eager", fullgraph=True)(rows, packed=ORDER), wanted
    )
    check(partial(function, packed=ORDER), rows, twice=False)


@pytest.mark.parametrize("last", [1.002, 1.0002])
def test_the_strains_gradient_does_not_square_the_condition(last):
    a = torch.tensor([[1, 1], [1, last]])
    right = grad(lambda a: (torch.linalg.svdvals(a).log() ** 2).sum())(a.double())
    found = grad(lambda a: (st.log_strain(a) ** 2).sum())(a)
    assert_close(found.double(), right, rtol=2e-3, atol=0)
