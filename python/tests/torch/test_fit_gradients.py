"""The gradients of fits, against finite differences and against each other."""

import pytest
import torch
from torch.autograd import gradcheck
from torch.testing import assert_close

import sigmapack.torch as st


def points(*shape, seed=0):
    return torch.randn(*shape, 3, dtype=torch.float64, generator=torch.manual_seed(seed))


def test_the_two_passes_give_the_gradient():
    x, y = (points(3, 6, seed=seed).requires_grad_() for seed in (0, 1))
    assert gradcheck(lambda x, y: st.fit(x, y)[:2], (x, y))
    assert gradcheck(lambda x: st.fit(x, x.flip(-2)).rotation, x)
    assert gradcheck(lambda x: st.fit(x, x, scale=True).translation, x)


def test_a_line_follows_its_previous_rotation():
    previous = torch.tensor([[1.0, 0, 0], [0, 0, -1], [0, 1, 0]]).double()
    rope = torch.tensor([[0.0, 0, 0], [1, 0, 0]]).double()
    ends = [(rope + 0.1 * points(2, seed=seed)).requires_grad_() for seed in (0, 1)]
    for start in (previous, None):
        assert gradcheck(lambda x, y, start=start: st.fit(x, y, previous=start).rotation, ends)


@pytest.mark.parametrize(("count", "size"), [(3, 500), (80_000, 1), (3, 1e-4)])
def test_half_precision_is_summed_in_more(count, size):
    x = (points(count) * size).half()
    gradients = []
    for dtype in (torch.float16, torch.float64):
        source = x.to(dtype).clone().requires_grad_()
        rotation = st.fit(source, x.roll(1, -1).to(dtype)).rotation
        assert_close(rotation.float(), torch.eye(3).roll(1, 0), atol=1e-3, rtol=0)
        gradients += torch.autograd.grad(rotation[0, 1] * max(1, count / 100), source)
    assert_close(gradients[0].double(), gradients[1], atol=gradients[1].max() * 2e-3, rtol=0)
