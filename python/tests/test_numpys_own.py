"""The installed NumPy's own tests of its five functions, run on `sigmapack.linalg`."""

import inspect

import numpy as np
import pytest
from numpy.linalg.tests import test_linalg as theirs
from numpy.testing import assert_allclose

from sigmapack import _drop_in, linalg

OURS = ["svd", "svdvals", "eigh", "eigvalsh", "pinv", "inv", "det", "cond"]
KERNELS = {
    "TestSVD": {"svd", "singular_values"},
    "TestSVDHermitian": {"svd", "singular_values"},
    "TestDet": {"det"},
    "TestInv": {"inv"},
    "TestCond": {"inv", "singular_values"},
    "TestPinv": {"pinv"},
    "TestPinvHermitian": {"pinv"},
    "TestEigh": {"eigh"},
    "TestEighCases": {"eigh"},
    "TestEigvalsh": {"eigvalsh"},
    "TestEigvalshCases": {"eigvalsh"},
}


@pytest.fixture(scope="class")
def on_our_kernels(request):
    """Puts our functions in place of NumPy's, and at the end checks that kernels ran."""

    class Numpy:
        linalg = linalg

        def __getattr__(self, name):
            return getattr(np, name)

    def counted(choices, *arguments):
        reached.add(choices.name)
        return operation(choices, *arguments)

    operation, reached = _drop_in.operation, set()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(theirs, "linalg", linalg)
        patch.setattr(theirs, "np", Numpy())
        patch.setattr(_drop_in, "operation", counted)
        yield
    assert reached >= KERNELS[request.cls.__name__]


for name in KERNELS:
    globals()[name] = pytest.mark.usefixtures("on_our_kernels")(
        type(name, (getattr(theirs, name),), {})
    )


def test_their_test_of_rtol(monkeypatch):
    monkeypatch.setattr(np.linalg, "pinv", linalg.pinv, raising=True)
    monkeypatch.setattr(_drop_in, "_numpy", np.linalg._linalg)
    theirs.test_pinv_rtol_arg()


@pytest.mark.parametrize("name", OURS)
def test_the_signatures_are_numpys(name):
    ours, numpys = (
        inspect.signature(getattr(m, name)).parameters.values() for m in (linalg, np.linalg)
    )
    assert [(p.name, p.kind, p.default) for p in ours] == [
        (p.name, p.kind, p.default) for p in numpys
    ]


def outcome(function, a):
    try:
        result = function(a)
    except Exception as error:
        return type(error), str(error)
    parts = result if isinstance(result, tuple) else [result]
    return type(result), [(type(x), x.dtype, x.shape, np.isnan(x).any()) for x in parts]


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("name", OURS)
def test_types_shapes_and_errors_are_numpys(name):
    a = np.array([[2, 1, 0], [1, 3, 1], [0, 1, 5]])
    inputs = [a.astype(code) for code in ["?", "i1", "u8", "f2", "f4", ">f4", "f8", "g", "c8", "O"]]
    inputs += [
        a.tolist(),
        np.matrix(a),
        a[:2],
        a[0],
        np.eye(4),
        np.empty((0, 2, 2)),
        a * np.nan,
        "a",
    ]
    for given in inputs:
        assert outcome(getattr(linalg, name), given) == outcome(getattr(np.linalg, name), given)
    assert linalg.solve is np.linalg.solve and linalg.LinAlgError is np.linalg.LinAlgError


def test_pinv_takes_a_cut_off_for_each_matrix_and_never_inverts_rounding():
    a = np.random.default_rng(0).standard_normal((50, 3, 3))
    for options in [
        {"rcond": np.linspace(0, 1, 50)},
        {"rtol": 0.3},
        {"rtol": None},
        {"hermitian": True},
    ]:
        assert_allclose(linalg.pinv(a, **options), np.linalg.pinv(a, **options), atol=1e-11)
    for dtype in "fd":
        singular = np.arange(1, 10, dtype=dtype).reshape(3, 3)
        assert_allclose(linalg.pinv(singular), np.linalg.pinv(singular), atol=1e-5)


def test_float32_is_computed_in_float64_with_numpys_cut_off():
    for a in np.float32([[[1e4, 0], [0, 1e-4]], [[1, 1], [1, 1.000001]]]):
        assert_allclose(linalg.pinv(a), np.linalg.pinv(a), rtol=1e-6, strict=True)
    a = np.arange(1, 10, dtype="f4").reshape(3, 3)
    assert linalg.svdvals(a)[2] < 1e-14 and abs(linalg.eigvalsh(a.T @ a)[0]) < 1e-12


def test_a_subclass_goes_to_numpy():
    class Metres(np.ndarray):
        def __array_function__(self, function, types, arguments, keywords):
            return function.__name__

    assert [getattr(linalg, name)(np.eye(2).view(Metres)) for name in OURS] == OURS
    assert "norm" in dir(linalg)


def test_only_what_is_not_finite_goes_to_numpy(monkeypatch):
    a = np.random.default_rng(0).standard_normal((5, 7, 3, 3))
    a[2, 3, 1, 1] = np.inf
    right, numpys, seen = np.linalg.svdvals(a), np.linalg.svdvals, []
    monkeypatch.setattr(np.linalg, "svdvals", lambda x: seen.append(x.shape) or numpys(x))
    assert_allclose(linalg.svdvals(a), right)
    assert seen == [(1, 3, 3)]
