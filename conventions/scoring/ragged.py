"""Many lists of integers of different lengths, held in two flat arrays."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]


def bounds_of(lengths: Ints) -> Ints:
    """Where each of some runs starts when they are laid end to end, and where the last one stops."""
    bounds = np.zeros(len(lengths) + 1, np.intp)
    np.cumsum(lengths, out=bounds[1:])
    return bounds


def ranges(starts: Ints, lengths: Ints) -> Ints:
    """`range(start, start + length)` for each start and length, laid end to end."""
    bounds = bounds_of(lengths)
    indexes = (starts - bounds[:-1]).repeat(lengths)
    indexes += np.arange(len(indexes))
    return indexes


@dataclass(frozen=True)
class Ragged:
    """Row `n` is `values[bounds[n]:bounds[n + 1]]`."""

    values: Ints
    bounds: Ints

    @classmethod
    def from_lists(cls, rows: Sequence[Sequence[int]]) -> Self:
        lengths = np.fromiter(map(len, rows), np.intp, len(rows))
        return cls(np.fromiter(chain.from_iterable(rows), np.int32), bounds_of(lengths))

    def __len__(self) -> int:
        return len(self.bounds) - 1

    def span(self, row: int) -> slice:
        return slice(self.bounds[row], self.bounds[row + 1])

    @property
    def starts(self) -> Ints:
        return self.bounds[:-1]

    @property
    def lengths(self) -> Ints:
        return np.diff(self.bounds)

    def take(self, rows: Ints) -> "Ragged":
        """These rows, in this order."""
        lengths = self.lengths.take(rows)
        return Ragged(self.values.take(ranges(self.bounds.take(rows), lengths)), bounds_of(lengths))

    def joined(self, bounds: Ints) -> "Ragged":
        """The rows between each two `bounds` made into one."""
        return Ragged(self.values, self.bounds.take(bounds))

    def count(self, chosen: Bools) -> Ints:
        """How many values of each row are chosen."""
        return np.diff(np.flatnonzero(chosen).searchsorted(self.bounds))

    def rows_of(self, places: Ints) -> Ints:
        """The row that holds each of these places in `values`."""
        return self.bounds.searchsorted(places, side="right") - 1
