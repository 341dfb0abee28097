"""The C library, through ctypes and through C and C++ compilers."""

import ctypes
import json
import os
import re
import subprocess
from ctypes import c_char_p, c_double, c_int, c_size_t, c_void_p
from pathlib import Path

import numpy as np
import pytest

import sigmapack

ROOT = Path(__file__).parents[2]
BUILT = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")) / "debug"
C = ctypes.CDLL(
    str(next(p for p in BUILT.glob("libsigmapack_c.*") if p.suffix in (".so", ".dylib")))
)
C.sigmapack_kernel_new.restype = c_void_p
C.sigmapack_error.restype = C.sigmapack_manifest.restype = c_char_p
RANDOM = np.random.default_rng(0)


class Array(ctypes.Structure):
    _fields_ = (
        ("data", c_void_p),
        ("count", c_size_t),
        ("stride", c_size_t),
        ("arrangement", c_int),
    )


def run(id, arrays, parameters=()):
    """Gives the error, if there is one."""
    numbers = (c_double * len(parameters))(*parameters)
    kernel = c_void_p(C.sigmapack_kernel_new(id and id.encode(), numbers, c_size_t(len(numbers))))
    all = [
        a if isinstance(a, Array) else Array(a.ctypes.data, len(a), a.strides[0]) for a in arrays
    ]
    count = c_size_t(len(all))
    failed = not kernel or C.sigmapack_run(kernel, (Array * len(all))(*all), count, c_size_t(0))
    C.sigmapack_kernel_free(kernel)
    return C.sigmapack_error().decode() if failed else None


@pytest.mark.parametrize("count", [2, 70])
def test_every_kernel_of_the_manifest_gives_the_same_bytes_packed_and_in_one_record(count):
    kernels = [k for it in json.loads(C.sigmapack_manifest())["operations"] for k in it["kernels"]]
    assert len(kernels) > 500
    for kernel in kernels:
        ports, given = kernel["inputs"] + kernel["outputs"], len(kernel["inputs"])
        packed = [np.full((count, port["bytes"]), 0x7F, np.uint8) for port in ports]
        for array, port in zip(packed[:given], ports, strict=False):
            numbers = array.view(f"{port['type'][0]}{int(port['type'][1:]) // 8}")
            numbers[...] = RANDOM.uniform(1, 30, numbers.shape)
            if port["name"] in ("sets", "indices"):
                numbers %= count // 2 + 1
        records = np.zeros((count, len(ports), 256), np.uint8)
        fields = [records[:, at, : port["bytes"]] for at, port in enumerate(ports)]
        fields = [
            a if port["list"] else f for a, f, port in zip(packed, fields, ports, strict=True)
        ]
        for field, array in zip(fields[:given], packed, strict=False):
            field[...] = array
        cut = [1e-6] * (kernel["id"].startswith("pinv") and "reproducible" in kernel["id"])
        assert run(kernel["id"], packed, cut) is None and run(kernel["id"], fields, cut) is None
        assert all(map(np.array_equal, packed, fields)), kernel["id"]
        assert all((array != 0x7F).any() for array in packed), kernel["id"]


def test_parameters_reach_their_kernels():
    a, pairs = RANDOM.standard_normal((9, 3, 3)), RANDOM.uniform(0, 1, (9, 2)).astype("f4")
    held, texels, back = np.empty_like(a), np.empty((9, 4), "u1"), np.empty_like(pairs)
    assert run("clamp-singular-values/dmat3-rows", [a, held], [0.5, 1]) is None
    assert np.array_equal(held, sigmapack.clamp_singular_values(a, 0.5, 1))
    assert run("pack/f16/stochastic", [pairs, texels], [7]) is None
    assert np.array_equal(texels, sigmapack.pack(pairs, "f16", rounding="stochastic", seed=7))
    for id, seed, steps in [("pack-fitted", [], 0.51), ("pack-fitted/stochastic", [3], 1.01)]:
        assert run(id, [pairs, texels], [0, 1, -1, 1, *seed]) is None
        assert run("unpack-fitted", [texels, back], [0, 1, -1, 1]) is None
        assert (np.abs(back - pairs).max(0) * [65535, 65535 / 2] > 0).all()
        assert (np.abs(back - pairs).max(0) * [65535, 65535 / 2] < steps).all()


A, DET = np.ones((4, 3, 3), "f4"), np.zeros(4, "f4")


@pytest.mark.parametrize(
    "id, arrays, parameters, cause",
    [
        (None, [], [], "id is null"),
        ("det", [], [], "no compute kernel has the id"),
        ("det/mat3", [A], [], "writes 1 array"),
        ("det/mat3", [], [], "reads 1 array"),
        ("det/mat3", [A, DET], [1], "takes no parameters"),
        ("clamp/mat3", [A, A], [2, 1], "limit|min"),
        ("pinv/mat3/reproducible", [A, A], [], "cut-off"),
        ("pack/f16/stochastic", [], [0.5], "seed"),
        ("pack-fitted", [], [0, 1], "4 parameters"),
        ("det/mat3", [Array(None, 4), DET], [], "`a` is null"),
        ("det/mat3", [Array(A.ctypes.data, 4, 20), DET], [], "stride"),
        ("det/mat3", [Array(A.ctypes.data, 4, 0, 9), DET], [], "arrangement"),
        ("det/mat3", [Array(A.ctypes.data, 2**63), DET], [], "cannot have"),
    ],
)
def test_a_mistake_is_an_error_that_names_it(id, arrays, parameters, cause):
    assert re.search(cause, run(id, arrays, parameters)) and not DET.any()


def test_the_typed_calls_and_the_manuals_programs(tmp_path):
    manual = (ROOT / "docs/c.md").read_text()
    programs = [("c++", "-std=c++17", ROOT / "c/tests/typed.cpp")]
    for compiler, standard, language in [("cc", "-std=c99", "c"), ("c++", "-std=c++17", "cpp")]:
        source = tmp_path / f"manual.{language}"
        source.write_text(re.search(f"```{language}\n(.*?)```", manual, re.S)[1])
        programs.append((compiler, standard, source))
    folders = [f"-I{ROOT}/c/include", f"-I{ROOT}/shaders/translated", "-isystem/usr/include/eigen3"]
    linked = [f"-L{BUILT}", "-lsigmapack_c", f"-Wl,-rpath,{BUILT}", "-o", tmp_path / "program"]
    for program in programs:
        subprocess.run([*program, "-Wall", "-Wextra", "-Werror", *folders, *linked], check=True)
        subprocess.run([tmp_path / "program"], check=True)
