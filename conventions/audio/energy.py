"""Levels: a figure in dB for each 10 ms frame of a channel."""

import numpy as np
from numpy.typing import NDArray

Levels = NDArray[np.float32]


def quantile(values: Levels, share: float) -> float:
    """The value that `share` of `values` lie under; several times faster than `np.quantile`."""
    rank = int((len(values) - 1) * share)
    return float(np.partition(values, rank)[rank])


def spread(levels: Levels, before: int, after: int) -> Levels:
    """For each frame, the highest level from `before` frames earlier to `after` frames later."""
    highest = levels.copy()
    for shift in range(1, before + 1):
        np.maximum(highest[shift:], levels[:-shift], out=highest[shift:])
    for shift in range(1, after + 1):
        np.maximum(highest[:-shift], levels[shift:], out=highest[:-shift])
    return highest
