"""build.py COMMAND FOLDER: puts the shaders through other people's compilers.

It checks that DXC and FXC accept the HLSL. Then it leaves programs in FOLDER, one for each compiler
and matrix kernel, for `src/conformance/foreign.rs` to judge. FOLDER must hold Microsoft's DLLs.
"""

import json
import os
import re
import struct
import subprocess
import sys
import time
from pathlib import Path

HERE = Path(__file__).resolve().parent
TRANSLATED = HERE.parents[1] / "shaders/translated"
COMMAND, FOLDER = (Path(argument).resolve() for argument in sys.argv[1:])
WINE = {
    "WINEPREFIX": str(FOLDER / "wine"),
    "WINEDEBUG": "-all",
    "WINEDLLOVERRIDES": "mscoree,mshtml=",
}

# Each kernel's id, its call, the type that returns, and its outputs: matrix, values or quaternion.
KERNELS = [
    ("svd/mat{n}/direct", "svd(a)", "SpMat{n}Svd", {".u": "m", ".s": "v", ".vt": "m"}),
    ("singular-values/mat{n}", "singular_values(a)", "float{n}", {"": "v"}),
    ("polar/mat{n}", "polar(a)", "SpMat{n}Polar", {".r": "m", ".p": "m"}),
    ("closest-rotation/mat{n}", "closest_rotation(a)", "float{n}x{n}", {"": "m"}),
    ("closest-quat/mat{n}", "closest_quat(a)", "float4", {"": "q"}),
    ("eigh/mat{n}", "eigh(a)", "SpMat{n}Eigen", {".w": "v", ".v": "m"}),
    ("eigvalsh/mat{n}", "eigvalsh(a)", "float{n}", {"": "v"}),
    ("pinv/mat{n}", "pinv(a, -1.0)", "float{n}x{n}", {"": "m"}),
]
# These take an opaque zero, and have a hash.
KERNELS += [
    (
        id.removesuffix("/direct") + "/reproducible",
        re.sub(r"\((.*)\)", r"_reproducible(\1, zero)", call),
        *rest,
    )
    for id, call, *rest in KERNELS
    if not id.startswith(("singular", "eigvalsh"))
]
WHOLE = "svd/mat3/direct svd/mat3/jacobi eigh/mat2 pinv/mat3a pack/e4m11/nearest unpack/f16"
WHOLE += " normalize/vec3/truncate/speeds normalize/vec2/sgdk/speed64"
WHOLE += " decompose/mat3/4x4 decompose/mat3a/3x4 rotation-derivative/mat2"
WHOLE += " svd/mat3/reproducible normalize32/vec3/nearest/speeds length/vec2"
WHOLE += (
    " fit/vec3/weights fit-plane/vec3/indices logm/mat3 svd-gradient/mat3 pack-direction/quat16"
)
COALESCED = "svd/mat3/direct eigh/mat3 polar/mat3 normalize32/vec3/nearest/speeds"


def run(*arguments):
    subprocess.run([str(argument) for argument in arguments], cwd=FOLDER, check=True)


def compile_hlsl(compiler, stage, entry, sources, minor=0):
    """The listing of each source."""
    profile = f"{stage}_{5 if compiler == 'fxc' else 6}_{minor}"
    names = [name for i in range(len(sources)) for name in (f"{i}.hlsl", f"{i}.listing")]
    for name, source in zip(names[::2], sources, strict=True):
        (FOLDER / name).write_text(source)
    # Wine's server would hold a pipe open.
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    line = ["wine", "hlslc.exe", compiler, profile, entry, *names]
    status = subprocess.run(line, cwd=FOLDER, env=os.environ | WINE, **quiet).returncode
    listings = [(FOLDER / name).read_text().replace("\0", "") for name in names[1::2]]
    if status:
        messages = [listing for listing in listings if "target triple" not in listing]
        sys.exit(f"error: {compiler} refuses the HLSL:\n" + "\n".join(messages))
    return listings


def calls_of(library):
    """Pixel shaders that depend on every public function, with arguments they cannot foresee."""
    text, calls = (TRANSLATED / f"{library}.hlsl").read_text(), []
    for kind, name, parameters in re.findall(r"(?m)^(\w+) (sp_(?!impl)\w+)\((.*)\)$", text):
        types = [parameter.rsplit(" ", 1)[0] for parameter in parameters.split(", ")]
        arguments = ["field" if t.startswith("Texture") else f"({t})x" for t in types]
        calls.append(f"y += (float)({kind}){name}({', '.join(arguments)});\n")
    assert len(calls) >= 7
    # A compiler's time grows faster than its shader.
    for first in range(0, len(calls), 4):
        body = "float y = 0;\n" + "".join(calls[first : first + 4]) + "return y;"
        yield f"{text}Texture2D<float4> field;\nfloat4 main(float x : X) : SV_Target {{\n{body}}}\n"


def check_acceptance():
    libraries = ["linalg", "codec", "fixed"]
    twice_over = "".join((TRANSLATED / f"{name}.hlsl").read_text() for name in libraries * 2)
    calls = [shader for name in libraries for shader in calls_of(name)]
    whole = [[COMMAND, "shader", "--kernel", id, "--lang", "hlsl"] for id in WHOLE.split()]
    whole += [[*whole[0][:3], id, *whole[0][4:], "--coalesced"] for id in COALESCED.split()]
    whole = [subprocess.check_output(line, text=True) for line in whole]
    assert all("groupshared" in text for text in whole[-len(COALESCED.split()) :])
    for compiler in ["2018", "2021", "fxc"]:
        compile_hlsl(compiler, "ps", "main", [twice_over + calls[0], *calls])
        compile_hlsl(compiler, "cs", "sp_main", whole)
        print(f"{compiler}: three libraries and {len(whole)} whole kernels compile with no warning")
    # wgpu asks for this model, in which FXC warns of more.
    compile_hlsl("fxc", "cs", "sp_main", whole, minor=1)
    compile_hlsl("fxc", "ps", "main", calls, minor=1)
    for id in ("fit/vec3/indices/weights/scale/previous", "fit-plane/vec3/indices/viewpoint"):
        line = [COMMAND, "shader", "--kernel", id, "--lang", "hlsl", "--passes"]
        for one in json.loads(subprocess.check_output(line))["passes"]:
            compile_hlsl("2021", "cs", "sp_main", [one["source"]])
            started = time.monotonic()
            compile_hlsl("fxc", "cs", "sp_main", [one["source"]], minor=1)
            print(f"fxc: {id}, {one['name']}: {time.monotonic() - started:.1f} s with Wine's start")


def matrix(n, first=0):
    columns = [", ".join(f"input[{first + c * n + r}]" for r in range(n)) for c in range(n)]
    return f"float{n}x{n}({', '.join(f'float{n}({column})' for column in columns)})"


def wrapper(id, inputs, statement, numbers):
    body = statement + "".join(f"output[{i}] = f{number};\n" for i, number in enumerate(numbers))
    return id.replace("/", "_"), {"INPUTS": inputs, "OUTPUTS": len(numbers)}, body


def wrappers():
    """Each kernel's file name, its sizes as flags, and statements from `input` to `output`."""
    for n in (2, 3):
        shapes = {
            "m": [f"[{c}][{r}]" for c in range(n) for r in range(n)],
            "v": [f"[{i}]" for i in range(n)],
            "q": [f"[{i}]" for i in range(4)],
        }
        for id, call, kind, outputs in KERNELS:
            numbers = [member + at for member, shape in outputs.items() for at in shapes[shape]]
            body = f"float{n}x{n} a = {matrix(n)};\n{kind.format(n=n)} f = sp_mat{n}_{call};\n"
            yield wrapper(id.format(n=n), n * n, body, numbers)
        body = f"float{n}x{n} f = sp_mat{n}_rotation_derivative({matrix(n)}, {matrix(n, n * n)});"
        yield wrapper(f"rotation-derivative/mat{n}", 2 * n * n, body, shapes["m"])
    parts = {"translation": 3, "rotation": 4, "scale": 3}
    numbers = [f".{part}[{i}]" for part, length in parts.items() for i in range(length)]
    body = f"SpTransform f = sp_mat4_decompose({matrix(4)});\n"
    yield wrapper("decompose/mat3/4x4", 16, body, [*numbers, ".shear"])


def link(group, name, sizes, *parts):
    """Never with fast math, which would flush subnormals in the whole process."""
    (FOLDER / group).mkdir(exist_ok=True)
    flags = [f"-D{key}={value}" for key, value in sizes.items()]
    run("clang", "-O1", "-w", *flags, HERE / "filter.c", *parts, "-lm", "-o", f"{group}/{name}")


def link_listing(group, name, sizes, listing):
    """A vertex shader's inputs and outputs are scalar calls, so its listing is plain LLVM."""
    code = re.sub(r"(?m)^(target|!).*|, !.*| fast\b", "", listing).replace("@main", "@shader")
    (FOLDER / "shader.ll").write_text(code)
    link(group, name, sizes, "shader.ll", HERE / "dxil.c")


def build_dxc():
    library, kernels = (TRANSLATED / "linalg.hlsl").read_text(), list(wrappers())
    head = "void main(float input[{INPUTS}] : A, uint zero : Z, out float output[{OUTPUTS}] : R)"
    sources = [f"{library}{head.format(**sizes)} {{\n{body}}}" for _, sizes, body in kernels]
    for (name, sizes, _), listing in zip(
        kernels, compile_hlsl("2021", "vs", "main", sources), strict=True
    ):
        link_listing("dxc", name, sizes, listing)


def check_column_vectors():
    """The manual's example for Unity, and the factors of an SVD, on an unsymmetric matrix."""
    manual = (HERE.parents[1] / "docs/languages.md").read_text()
    example = re.search(r'(?s)```hlsl\n#include "linalg.hlsl"(.*?)```', manual)[1]
    main = """void main(float input[9] : A, out float output[9] : R) {
        float3x3 a = (float3x3)input;
        SpMat3Svd f = sp_svd(a);
        float3 x = float3(1, 0, 0), turned = turned_without_stretch(a, x);
        float3 rebuilt = mul(f.u, f.s * mul(f.vt, x)), axis = sp_closest_quat(a).xyz;
        output = (float[9])float3x3(turned, rebuilt, axis);
    }"""
    source = (TRANSLATED / "linalg.hlsl").read_text() + example + main
    [listing] = compile_hlsl("2021", "vs", "main", [source])
    link_listing("unity", "example", {"INPUTS": 9, "OUTPUTS": 9}, listing)
    rows = struct.pack("9f", 0, -3, 0, 2, 0, 0, 0, 0, 1)
    got = struct.unpack("9f", subprocess.check_output([FOLDER / "unity/example"], input=rows))
    right = [0, 1, 0, 0, 2, 0, 0, 0, 0.5**0.5]
    assert all(abs(x - y) < 1e-6 for x, y in zip(got, right, strict=True)), got
    print("DXC: mul(m, v) turns x to y")


def for_clang(text):
    """MSL, less what clang would misread."""
    # clang's vectors compare to -1 for true, and have no cast.
    cast = r"static_cast<(metal::float\d)>\((.* (?:<|==) .*)\);"
    text = re.sub(cast, r"-__builtin_convertvector(\2, \1);", text)
    # Metal has no double, which is what C++ would make of these literals.
    return re.sub(r"\b\d+\.\d+(e-?\d+)?\b", r"\g<0>f", text)


def run_metal_kernel(id, count, arrays, *flags):
    """Binds and dispatches a whole kernel as its comment says, with a thread for each lane."""
    line = [COMMAND, "shader", "--kernel", id, "--lang", "msl", *flags]
    text = subprocess.check_output(line, text=True)
    ports = re.findall(r"// buffer\((\d)\): `(\w+)`, (read|written), (\d+) bytes", text)
    data = {int(at): arrays.get(name, bytes(count * int(size))) for at, name, _, size in ports}
    groups = -(-count // int(re.search(r"ceil\(count / (\d+)\)", text)[1]))
    data[0] = struct.pack("I8xI48x", groups, count)
    sizes = int(re.search(r"// buffer\((\d)\): a u32 for each buffer after the first", text)[1])
    data[sizes] = struct.pack(f"{len(ports)}I", *(len(data[int(port[0])]) for port in ports))

    signature = re.search(r"(?s)kernel void sp_main\((.*?)\n\) \{", text)[1]
    assert "threadgroup " not in signature, "the comment does not say how to size that memory"
    bound = re.findall(r"(?:device|constant) (\w+).*\[\[buffer\((\d)\)", signature)
    arguments = "".join(f", *({kind} *)buffers[{at}]" for kind, at in bound)
    text = re.sub(r"(?m)^    threadgroup (\S+ \w+;)", r"    static \1", for_clang(text))
    text = re.sub(r"\b(threadgroup|device|kernel) ", "", text)
    text = re.sub(r"constant (\w+&)", r"const \1", text)
    entry = (
        f"void lane(unsigned x, unsigned at, char **buffers) {{ sp_main({{x}}, at{arguments}); }}"
    )
    (FOLDER / "shader.cpp").write_text(text + entry)
    sources = ["shader.cpp", HERE / "dispatch.cpp"]
    run(
        "clang++",
        "-std=c++20",
        "-O1",
        "-w",
        "-DWHOLE_KERNEL",
        f"-I{HERE}/metal",
        *sources,
        "-o",
        "dispatch",
    )
    for at, content in data.items():
        (FOLDER / f"buffer{at}").write_bytes(content)
    run("./dispatch", groups, *(f"buffer{at}" for at in sorted(data)))
    written = {name: (FOLDER / f"buffer{at}").read_bytes() for at, name, *_ in ports}
    return {name: list(memoryview(content).cast("f")) for name, content in written.items()}


def check_metal_kernels():
    """Each set is turned a quarter about z, and the first is long enough for its lanes to share."""
    lengths = [400] + [5] * 69
    points = [(i % 7, i * i % 11, i**3 % 13) for i in range(sum(lengths))]
    arrays = {
        "sets": b"".join(struct.pack("2I", sum(lengths[:i]), n) for i, n in enumerate(lengths)),
        "sources": b"".join(struct.pack("3f", x, y, z) for x, y, z in points),
        "targets": b"".join(struct.pack("3f", -y, x, z) for x, y, z in points),
    }
    fits = run_metal_kernel("fit/vec3", 70, arrays)["fits"]
    assert all(abs(entry - 1) < 1e-5 for entry in fits[1::28]), fits[1::28]
    a = b"".join(struct.pack("9f", 0, i + 3, 0, 2, 0, 0, 0, 0, -1) for i in range(70))
    s = run_metal_kernel("svd/mat3/direct", 70, {"a": a}, "--coalesced")["s"]
    assert all(abs(value / (i + 3) - 1) < 1e-6 for i, value in enumerate(s[::3])), s
    print("MSL: whole kernels run as their comments say")


def build_metal():
    (FOLDER / "linalg.metal").write_text(for_clang((TRANSLATED / "linalg.metal").read_text()))
    for name, sizes, body in wrappers():
        (FOLDER / "shader.cpp").write_text(
            '#include "linalg.metal"\n' * 2
            + "using namespace metal;\nunsigned zero;\n"
            + f'extern "C" void kernel(const float *input, float *output) {{\n{body}}}\n'
        )
        fast = ["-std=c++17", "-O2", "-ffast-math", "-march=native", "-w", f"-I{HERE}/metal"]
        run("clang++", *fast, "-c", "shader.cpp")
        link("metal", name, sizes, "shader.o")


def build_lapack():
    for name, sizes, _ in wrappers():
        if name in ("svd_mat3_direct", "eigh_mat3"):
            link("lapack", name, sizes, HERE / "lapack.c", "-llapack")


run("x86_64-w64-mingw32-gcc", "-w", "-municode", HERE / "hlslc.c", "-o", "hlslc.exe", "-lole32")
check_acceptance()
check_column_vectors()
check_metal_kernels()
build_dxc()
build_metal()
build_lapack()
