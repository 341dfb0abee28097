"""build.py FOLDER: builds the C++ header as its users do.

It leaves a program in FOLDER for each compiler and set of flags, for `foreign.rs` to judge. Then it
builds and runs the manual's CMake project, and gives its CUDA kernel to NVIDIA's compiler.
"""

import ctypes
import os
import re
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import nvidia

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
INCLUDE = ROOT / "shaders/translated"
FOLDER = Path(sys.argv[1]).resolve() / "header"
FAST = "-O3 -ffast-math -march=native"
BUILDS = {
    "gcc-O0": "g++ -O0",
    "gcc-O2": "g++ -O2",
    "gcc-fused": "g++ -O3 -march=native",
    "gcc-fast": f"g++ {FAST}",
    "clang-O2": "clang++ -O2",
    "clang-fast": f"clang++ {FAST}",
    "clang-ubsan": "clang++ -O1 -fsanitize=undefined,float-cast-overflow -fno-sanitize-recover=all",
}
STRICT = ["-std=c++17", "-Wall", "-Wextra", "-Werror", f"-I{INCLUDE}"]


def example(language):
    """The manual's block of code."""
    return re.search(f"(?s)```{language}\n(.*?)```", (ROOT / "docs/languages.md").read_text())[1]


def build(name):
    sources = [HERE / "kernels.cpp"]
    if name.endswith("O2"):
        sources += [HERE / "neighbours.cpp", "-isystem/usr/include/eigen3"]
    subprocess.run([*BUILDS[name].split(), *STRICT, *sources, "-o", FOLDER / name], check=True)


def check_cmake():
    """From a repository of the working tree's files, with no Rust on the path."""
    with tempfile.TemporaryDirectory() as folder:
        source, project = Path(folder, "sigmapack"), Path(folder, "project")
        shutil.copytree(INCLUDE, source / "shaders/translated")
        shutil.copy(ROOT / "CMakeLists.txt", source)
        project.mkdir()
        lists = example("cmake").replace("${SIGMAPACK_URL}", source.as_uri())
        (project / "CMakeLists.txt").write_text(lists)
        (project / "main.cpp").write_text(example("cpp"))
        script = f"""
            cd {source}; git init -qb main; git add .
            git -c user.name=test -c user.email= commit -qm test
            cd {project}; cmake -S . -B build > /dev/null
            cmake --build build > /dev/null; build/demo"""
        output = subprocess.check_output(["sh", "-ec", script], env={"PATH": "/usr/bin:/bin"})
    assert output == b"3 2 -1\n", output
    print("CMake: the manual's project runs")


def check_cuda():
    libraries = Path(nvidia.__path__[0], "cu13/lib")
    ctypes.CDLL(str(next(libraries.glob("libnvrtc-builtins.so*"))))
    nvrtc = ctypes.CDLL(str(libraries / "libnvrtc.so.13"))

    def fetch(program, what):
        size = ctypes.c_size_t()
        getattr(nvrtc, f"nvrtcGet{what}Size")(program, ctypes.byref(size))
        text = ctypes.create_string_buffer(size.value)
        getattr(nvrtc, f"nvrtcGet{what}")(program, text)
        return text.raw

    def compile_cuda(source, *flags):
        program = ctypes.c_void_p()
        nvrtc.nvrtcCreateProgram(ctypes.byref(program), source.encode(), b"user.cu", 0, None, None)
        flags = ["-arch=sm_86", "-std=c++17", f"-I{INCLUDE}", "--ptxas-options=-v", *flags]
        options = (ctypes.c_char_p * len(flags))(*map(str.encode, flags))
        status = nvrtc.nvrtcCompileProgram(program, len(flags), options)
        log = fetch(program, "ProgramLog").decode()
        assert status == 0 and "warning" not in log, log
        return log, fetch(program, "PTX").decode(), fetch(program, "CUBIN")

    for flags in [[], ["--use_fast_math"]]:
        log, ptx, _ = compile_cuda(example("cuda"), *flags)
        registers = re.search(r"Used (\d+) registers", log)[1]
        instructions = len(re.findall(r"(?m)^\t[a-z@].*;$", ptx))
        assert "0 bytes spill stores" in log, log
        print(
            f"NVRTC {flags}: the SVD has {registers} registers and {instructions} PTX instructions"
        )

    # One product that is fused with anything but a zero would change the bits.
    exact = example("cuda").replace("svd(a[i])", "svd_reproducible(a[i], 0)")
    (FOLDER / "exact.cubin").write_bytes(compile_cuda(exact, "--use_fast_math")[2])
    code = subprocess.check_output(
        [libraries.parent / "bin/nvdisasm", "-c", FOLDER / "exact.cubin"]
    )
    assert b"FMUL" in code and not re.search(rb"FFMA.*(?<!, -RZ) ;", code)

    # Taking its address makes each function, and all that it calls, device code.
    header = (INCLUDE / "sigmapack.hpp").read_text().split("#define SIGMAPACK_LINALG_INCLUDED")[1]
    public = re.findall(r"(?m)^SIGMAPACK_FUNCTION (\w+) ((?!impl_)\w+)\((.*)\)", header)
    assert len(public) > 100
    uses = (
        f"*out++ = (void*)static_cast<{result} (*)({parameters})>({name});"
        for result, name, parameters in public
    )
    every = f"namespace sigmapack {{ __global__ void all(void** out) {{ {' '.join(uses)} }} }}"
    compile_cuda(f'#include "sigmapack.hpp"\n{every}')
    print(f"NVRTC: all {len(public)} functions compile for a device")


def check_hip():
    """The header comes first, before HIP's own, which would mend much."""
    source = example("cuda").replace('.hpp"', '.hpp"\n#include <hip/hip_runtime.h>')
    (FOLDER / "user.hip").write_text(source)
    flags = ["--offload-arch=gfx1030", "-std=c++17", f"-I{INCLUDE}", "-c", "user.hip"]
    subprocess.run(
        ["hipcc", *flags], cwd=FOLDER, env=os.environ | {"HIP_PLATFORM": "amd"}, check=True
    )
    print("hipcc: the manual's kernel compiles")


FOLDER.mkdir(parents=True, exist_ok=True)
with ThreadPoolExecutor(2) as pool:
    list(pool.map(build, BUILDS))
check_cmake()
check_cuda()
check_hip()
