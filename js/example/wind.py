"""Makes up the example's wind: a meandering jet and some storms, around islands with no data.

python wind.py && sigmapack pack wind.npy -o wind.png --image opaque --step 0.05
"""

import numpy as np

y, x = np.mgrid[0.5:-0.5:160j, -1:1:320j]
stream = -1.6 * np.tanh((y - 0.12 * np.sin(4 * x + 1)) / 0.13) + 5 * y
for east, north, radius, strength in [
    (-0.55, 0.27, 0.15, -3.6),
    (0.45, 0.26, 0.2, -3.2),
    (0.1, -0.27, 0.22, 2.6),
    (0.72, -0.28, 0.08, -2.0),
]:
    stream += strength * np.exp(-((x - east) ** 2 + (y - north) ** 2) / radius**2)
wind = np.stack([np.gradient(stream, axis=0), np.gradient(stream, axis=1)], axis=-1) * 160

shore = 0.02 * np.sin(23 * x + 9 * y) + 0.012 * np.sin(41 * y - 13 * x)
for east, north, radius in [(-0.72, -0.33, 0.11), (-0.5, -0.39, 0.05)]:
    wind[np.hypot(0.7 * (x - east), y - north) + shore < radius] = np.nan
np.save("wind.npy", wind)
