from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

VERSION: str
DEFAULT_RCOND: float

class Kernel:
    @staticmethod
    def matrix(name: str, size: int, signed: bool, rcond: float) -> Kernel: ...
    @staticmethod
    def pack(format: str, rounding: str) -> Kernel: ...
    @staticmethod
    def unpack(format: str) -> Kernel: ...
    @staticmethod
    def normalize(size: int, method: str, speed: int | None) -> Kernel: ...
    def output_shapes(self) -> list[list[int]]: ...
    def run(
        self,
        device: str,
        inputs: Sequence[NDArray[np.uint8]],
        outputs: Sequence[NDArray[np.uint8]],
    ) -> None: ...
