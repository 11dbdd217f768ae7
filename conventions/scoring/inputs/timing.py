"""Pairing by time, on arrays of microseconds."""

import numpy as np
from numpy.typing import NDArray

from conventions.model.time import SECOND
from conventions.scoring.align.ragged import Ints


def assign_words(segment_ends: Ints, midpoints: NDArray[np.float64]) -> Ints:
    """The segment that takes each word, by sclite's rule. Both are in order; midpoints are in seconds.

    A segment takes words until one's midpoint reaches its end, and the last takes all that remain.
    """
    # sclite holds segment ends in 32 bits. Its rounding decides a midpoint that falls exactly on an end.
    limits = np.maximum.accumulate((segment_ends / SECOND).astype(np.float32)).astype(float)
    return limits[:-1].searchsorted(np.maximum.accumulate(midpoints), side="right")


def time_order(starts: Ints, ends: Ints) -> Ints:
    """The order of rows by time. Rows that are already in order keep it, whatever their ends."""
    return np.arange(len(starts)) if (starts[1:] >= starts[:-1]).all() else np.lexsort((ends, starts))


def match_boundaries(reference: list[int], other: list[int], tolerance: int) -> tuple[list[int], list[int]]:
    """The boundaries of each sorted list that are left when as many as possible pair up one to one."""
    missed, extra = [], []
    waiting = other[::-1]
    for time in reference:
        while waiting and waiting[-1] < time - tolerance:
            extra.append(waiting.pop())
        if waiting and waiting[-1] <= time + tolerance:
            waiting.pop()
        else:
            missed.append(time)
    return missed, extra + waiting[::-1]
