"""Finds the closest rotation to every matrix of a Zarr array, on a Dask cluster.

    python dask_polar.py deformation.zarr rotations.zarr

Only a few chunks are in memory at once, so the array may be of any size. For more machines, give
`Client` the address of your scheduler in place of the local cluster.
"""

import sys

import dask.array as da
import numpy as np
from distributed import Client, LocalCluster
from numpy.typing import NDArray

import sigmapack

WORKER_BYTES = 400_000_000


def closest_rotation(chunk: NDArray[np.float32]) -> NDArray[np.float32]:
    return sigmapack.polar(chunk, signed=True).u


def main(source: str, target: str) -> None:
    cluster = LocalCluster(
        n_workers=2, threads_per_worker=1, memory_limit=WORKER_BYTES, dashboard_address=None
    )
    with cluster, Client(cluster):
        # A chunk must hold whole matrices.
        matrices = da.from_zarr(source).rechunk({-1: -1, -2: -1})
        matrices.map_blocks(closest_rotation, meta=np.empty((0, 3, 3), np.float32)).to_zarr(target)


if __name__ == "__main__":
    main(*sys.argv[1:])
