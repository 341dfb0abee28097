"""Times `torch.linalg.svd` on data in the GPU's memory, beside a report of `sigmapack bench`.

    python python/benches/against_torch.py bench.json

It prints JSON. With no CUDA device it runs on the CPU, which only shows that it works.
"""

import json
import sys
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


def main(report: Path) -> None:
    kernels = json.loads(report.read_text())["devices"][0]["kernels"]
    ours = next(k["resident"]["ns_per_item"] for k in kernels if k["id"] == "svd/mat3/direct")
    on_gpu = torch.cuda.is_available()
    theirs, residual = time_torch("cuda", 1 << 20) if on_gpu else time_torch("cpu", 1 << 17)
    device = torch.cuda.get_device_name() if on_gpu else "cpu"
    print(
        json.dumps(
            {
                "device": device,
                "ns_per_item": theirs,
                "residual": residual,
                "over_ours": theirs / ours,
            }
        )
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
