from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

VERSION: str
DEFAULT_RCOND: float

class Kernel:
    @staticmethod
    def matrix(name: str, size: int, signed: bool = False, rcond: float = 0.0) -> Kernel: ...
    @staticmethod
    def pack(format: str, rounding: str) -> Kernel: ...
    @staticmethod
    def unpack(format: str) -> Kernel: ...
    @staticmethod
    def normalize(size: int, method: str, speed: int | None) -> Kernel: ...
    def run(
        self,
        device: str,
        inputs: Sequence[NDArray[np.uint8]],
        outputs: Sequence[NDArray[np.uint8]],
    ) -> None: ...
