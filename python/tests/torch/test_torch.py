"""`sigmapack.torch`. `scripts/test-all torch` installs PyTorch, and runs these."""

import os
import re
import subprocess
import sys
import tracemalloc
from functools import partial
from pathlib import Path

import pytest
import torch
from torch.autograd import gradcheck, gradgradcheck
from torch.func import grad, hessian, jacfwd, jacrev, vmap
from torch.testing import assert_close

import sigmapack.torch as st


def symmetric(function):
    return lambda a: function((a + a.mT) / 2)


def rotation_by_svd(a):
    u, _, vh = st.svd(a)
    return u @ vh


def fitted(a):
    """Of one more point than `a` has rows, with weights that depend on it too."""
    source = torch.cat([torch.eye(a.shape[-1]), -torch.ones(1, a.shape[-1])]).to(a.dtype)
    target = torch.cat([a, a[..., :1, :].flip(-1) * 0.3 - 1], -2)
    found = st.fit(source.expand_as(target), target, target[..., 0].exp(), scale=True)
    parts = [found.rotation, found.translation, found.scale, found.rms]
    return torch.cat([part.reshape(*a.shape[:-2], -1) for part in parts], -1)


# Each is smooth at the identity.
SMOOTH = {
    "rotation": st.closest_rotation,
    "polar": lambda a: torch.cat(st.polar(a), -1),
    "signed polar on the left": lambda a: torch.cat(st.polar(a, "left", signed=True), -1),
    "det": st.det,
    "fit": fitted,
    "u @ vh": rotation_by_svd,
    "energy": lambda a: (st.svdvals(a, signed=True) ** 3).sum(-1),
    "eigenvalues": symmetric(lambda a: st.eigvalsh(a).exp().sum(-1)),
    "strain": st.log_strain,
    "displacement": partial(st.log_strain, side="left", displacement=True),
    "sqrtm": symmetric(st.sym.sqrtm),
    "inv_sqrtm": symmetric(st.sym.inv_sqrtm),
    "logm": symmetric(st.sym.logm),
    "expm": symmetric(st.sym.expm),
    "clamp": symmetric(partial(st.sym.clamp, min=0.8, max=1.1)),
}
TWICE = ["rotation", "polar", "signed polar on the left", "det"]
ALL = SMOOTH | {
    "svd": lambda a: torch.cat([x.reshape(*a.shape[:-2], -1) for x in st.svd(a)], -1),
    "eigh": symmetric(lambda a: st.eigh(a, "U").eigenvectors),
}
sizes = pytest.mark.parametrize("size", [2, 3])


def near_identity(size, spread=0.15, count=3):
    noise = torch.randn(count, size, size, dtype=torch.float64, generator=torch.manual_seed(size))
    return (torch.eye(size) + spread * noise).requires_grad_()


@sizes
@pytest.mark.parametrize("name", ALL)
def test_first_derivatives(name, size):
    for spread in [0.15, 0] if name in SMOOTH else [0.15]:
        assert gradcheck(ALL[name], near_identity(size, spread), check_forward_ad=True)


@sizes
@pytest.mark.parametrize("name", TWICE)
@pytest.mark.parametrize("spread", [0, 0.15, 2])
def test_second_derivatives(name, size, spread):
    a = near_identity(size, spread)
    assert gradcheck(ALL[name], a) and gradgradcheck(ALL[name], a, check_fwd_over_rev=True)
    right = jacrev(jacrev(ALL[name]))(a[0])
    assert right.abs().max() > 0.01
    for outer, inner in [(jacfwd, jacrev), (jacrev, jacfwd), (jacfwd, jacfwd)]:
        assert_close(outer(inner(ALL[name]))(a[0]), right)


@pytest.mark.parametrize(
    "name", [name for name in ALL if name not in [*TWICE, "fit", "energy", "eigenvalues"]]
)
def test_any_other_second_derivative_raises(name):
    def loss(a):
        return ALL[name](a).sum()

    a = near_identity(3)[0]
    ways = [hessian(loss), jacfwd(jacfwd(loss)), partial(torch.autograd.functional.hessian, loss)]
    for second in ways:
        with pytest.raises(NotImplementedError, match="no second derivative"):
            second(a)


@pytest.mark.parametrize("name", ALL)
def test_vmap_autocast_and_dtypes(name):
    function, a = ALL[name], near_identity(3).detach()
    right, slope = function(a), grad(lambda a: function(a).sum())
    assert_close(vmap(function, in_dims=1)(a.movedim(0, 1)), right)
    assert_close(vmap(slope)(a), slope(a))
    if name not in ("u @ vh", "svd", "eigh"):
        with torch.autocast("cpu", torch.bfloat16):
            assert_close(function(a.float()), right.float())
            assert_close(slope(a.float()), slope(a).float(), atol=1e-4, rtol=1e-4)
        assert_close(function(a.bfloat16()), right.bfloat16(), atol=0.2, rtol=0.05)


def test_it_compiles_as_one_graph():
    def loss(a):
        return sum((function(a) ** 3).sum() for function in ALL.values())

    a, b = near_identity(3), near_identity(3)
    found, right = torch.compile(loss, fullgraph=True)(a), loss(b)
    (found + right).backward()
    assert_close((found, a.grad), (right, b.grad))


def test_results_are_pytorchs():
    a = near_identity(3).detach()
    c = a.mT @ a
    assert_close(st.svdvals(a), torch.linalg.svdvals(a))
    assert_close(st.eigh(a).eigenvalues, torch.linalg.eigvalsh(a))
    assert_close(st.det(a), torch.linalg.det(a))
    assert_close(torch.linalg.matrix_exp(2 * st.log_strain(a)), c)
    assert_close(st.sym.expm(c), torch.linalg.matrix_exp(c))


def test_a_tensor_comes_back_on_its_device():
    assert st.polar(torch.empty(5, 3, 3, device="meta")).p.device.type == "meta"


def test_bad_input_is_refused():
    for a, error in [(torch.eye(4), ValueError), (torch.eye(3).int(), TypeError), ([1], TypeError)]:
        with pytest.raises(error):
            st.svd(a)
    with pytest.raises(ValueError, match="not symmetric"):
        st.sym.logm(near_identity(3))


def test_the_elastic_bar_sags_from_rest(tmp_path):
    example = Path(__file__).parents[2] / "examples/elastic_bar.py"
    said = subprocess.check_output([sys.executable, example, tmp_path / "bar.png"], text=True)
    theirs, ours, sag = map(float, re.findall(r"[0-9.]+", said))
    assert theirs > 0 and ours == 0 and 2 < sag < 12 and (tmp_path / "bar.png").exists()


@sizes
def test_a_fit_has_second_derivatives_in_reverse(size):
    assert gradgradcheck(fitted, near_identity(size))


def test_contiguous_data_is_not_copied():
    a = torch.randn(100_000, 3, 3)
    tracemalloc.start()
    with torch.profiler.profile(profile_memory=True) as profile:
        st.det(a)
    assert tracemalloc.get_traced_memory()[1] < a.nbytes / 2
    assert max(event.cpu_memory_usage for event in profile.events()) < a.nbytes / 2
    tracemalloc.stop()


def test_the_manuals_examples():
    for page in ["gradients"]:
        text = (Path(__file__).parents[3] / f"docs/{page}.md").read_text()
        for code in re.findall(r"```python\n(import torch.*?)```", text, re.DOTALL):
            exec(code, {})


@pytest.mark.skipif(sys.platform != "linux", reason="it counts threads in /proc")
def test_it_uses_as_many_threads_as_pytorch():
    program = """if True:
        import os, torch, sigmapack.torch
        a = torch.ones(50_000, 3, 3)
        for count in (1, 3):
            torch.set_num_threads(count), a + a
            before = len(os.listdir("/proc/self/task"))
            sigmapack.torch.svdvals(a)
            print(len(os.listdir("/proc/self/task")) - before, sigmapack.get_num_threads())"""
    names = os.environ | {"RAYON_NUM_THREADS": "2"}
    assert subprocess.check_output([sys.executable, "-c", program], env=names) == b"0 2\n3 2\n"
