"""Times the shader against `torch.linalg.svd`, both on data that is already on the GPU.

    python python/benches/against_torch.py target/release/sigmapack

With no CUDA device both sides run on the CPU, which only shows that the comparison works.
"""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import torch


def time_torch(device: str, count: int) -> tuple[float, float]:
    """Nanoseconds for a matrix, and the worst residual in eps."""
    a = torch.rand(count, 3, 3, device=device) * 2 - 1
    wait = torch.cuda.synchronize if device == "cuda" else lambda: None
    times = []
    for _ in range(6):
        wait()
        start = time.perf_counter()
        u, s, vh = torch.linalg.svd(a)
        wait()
        times.append(time.perf_counter() - start)
    rebuilt = u.double() * s.double()[:, None] @ vh.double()
    residual = torch.linalg.matrix_norm(rebuilt - a) / torch.linalg.matrix_norm(a)
    return median(times[1:]) * 1e9 / count, residual.max().item() * 2**23


def time_ours(command: str, device: str) -> float:
    """Nanoseconds for a matrix. The command fails if its outputs are wrong."""
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder, "bench.json")
        flags = ["--device", device, "--filter", "svd/mat3/direct", "--json", str(report)]
        subprocess.run([command, "bench", *flags], check=True)
        kernel = json.loads(report.read_text())["devices"][0]["kernels"][0]
    return float(kernel["resident"]["ns_per_item"])


def main(command: str) -> None:
    on_gpu = torch.cuda.is_available()
    name = torch.cuda.get_device_name() if on_gpu else "cpu"
    ours = time_ours(command, name)
    theirs, residual = time_torch("cuda" if on_gpu else "cpu", 1 << 20)
    print(f"on {name}: torch takes {theirs:.2f} ns, with a residual of {residual:.1f} eps")
    print(f"sigmapack takes {ours:.3f} ns, and is {theirs / ours:.0f} times as fast")


if __name__ == "__main__":
    main(sys.argv[1])
