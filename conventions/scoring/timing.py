"""Pairing by time, on arrays of microseconds."""

import numpy as np

from conventions.scoring.ragged import Ints

SECOND = 1_000_000


def assign_words(segment_ends: Ints, starts: Ints, ends: Ints) -> Ints:
    """The segment that takes each word, by sclite's rule. Both are in the order of their starts.

    A segment takes words until one's midpoint reaches its end, and the last takes all that remain.
    """
    # sclite holds segment ends in 32 bits. Its rounding decides a midpoint that falls exactly on an end.
    limits = np.maximum.accumulate((segment_ends / SECOND).astype(np.float32)).astype(float)
    midpoints = np.maximum.accumulate(starts / SECOND + (ends - starts) / SECOND / 2)
    return limits[:-1].searchsorted(midpoints, side="right")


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
