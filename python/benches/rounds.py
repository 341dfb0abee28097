"""Times two functions in turn, so that whatever slows the machine slows both."""

import os
import timeit
from collections.abc import Callable
from statistics import median

Work = Callable[[], object]

# Every peer here uses one thread. This must be set before their first import.
os.environ.update(RAYON_NUM_THREADS="1", OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")


def compare(name: str, ours: Work, theirs: Work, calls: int = 1) -> None:
    """Prints the median times, and the median ratio of the peer's to ours."""
    ours(), theirs()
    rounds = [
        [1e6 * timeit.timeit(work, number=calls) / calls for work in (ours, theirs)]
        for _ in range(3 if calls == 1 else 15)
    ]
    our_time, their_time = map(median, zip(*rounds, strict=True))
    ratio = median(theirs / ours for ours, theirs in rounds)
    print(f"{name:36} {our_time:12,.1f} µs against {their_time:12,.1f}: {ratio:6.1f} times")
