"""Times two functions in turn, so that whatever slows the machine slows both."""

import os
import time
from collections.abc import Callable
from statistics import median

Work = Callable[[], object]
ROUNDS = 9
TURN_SECONDS = 0.1

# Every peer here uses one thread. This must be set before their first import.
os.environ.update(RAYON_NUM_THREADS="1", OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")


def microseconds(work: Work) -> float:
    """A turn is long enough that the caches which the other side left do not decide it."""
    start, calls = time.perf_counter(), 0
    while (elapsed := time.perf_counter() - start) < TURN_SECONDS:
        work()
        calls += 1
    return 1e6 * elapsed / calls


def compare(name: str, ours: Work, theirs: Work) -> None:
    """Prints the median times, and the median ratio of the peer's to ours."""
    ours(), theirs()
    rounds = [(microseconds(ours), microseconds(theirs)) for _ in range(ROUNDS)]
    our_time, their_time = map(median, zip(*rounds, strict=True))
    ratio = median(theirs / ours for ours, theirs in rounds)
    print(f"{name:36} {our_time:12,.1f} µs against {their_time:12,.1f}: {ratio:6.1f} times")
