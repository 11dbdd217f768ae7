"""Many lists of integers of different lengths, held in two flat arrays."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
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

    @classmethod
    def stacked(cls, parts: Sequence["Ragged"]) -> "Ragged":
        """The rows of each part in turn."""
        if len(parts) < 2:
            return parts[0] if parts else cls.from_lists([])
        lengths = np.concatenate([np.diff(part.bounds).astype(np.int32) for part in parts])
        return cls(np.concatenate([part.values for part in parts]), bounds_of(lengths))

    def __len__(self) -> int:
        return len(self.bounds) - 1

    def span(self, row: int) -> slice:
        return slice(self.bounds[row], self.bounds[row + 1])

    @property
    def starts(self) -> Ints:
        return self.bounds[:-1]

    @cached_property
    def lengths(self) -> Ints:
        return np.diff(self.bounds)

    def take(self, rows: Ints) -> "Ragged":
        """These rows, in this order."""
        if len(rows) == len(self) and (rows[1:] > rows[:-1]).all():
            return self
        lengths = self.lengths.take(rows)
        return Ragged(self.values.take(ranges(self.bounds.take(rows), lengths)), bounds_of(lengths))

    def between(self, first: int, stop: int) -> "Ragged":
        """These rows, whose values are not copied."""
        bounds = self.bounds[first : stop + 1]
        return Ragged(self.values[bounds[0] : bounds[-1]], bounds - bounds[0])

    def joined(self, bounds: Ints) -> "Ragged":
        """The rows between each two `bounds` made into one."""
        return Ragged(self.values, self.bounds.take(bounds))

    def gathered(self, groups: "Ragged") -> "Ragged":
        """A row for each group, made of the rows that it lists."""
        return self.take(groups.values).joined(groups.bounds)

    def expanded(self, table: "Ragged") -> "Ragged":
        """With each value replaced by that row of `table`."""
        if not len(table.values):
            return Ragged(table.values, np.zeros_like(self.bounds))
        # Nearly every row of a table is one value long, so only the others, marked -1, are worked out.
        only_values = np.where(table.lengths == 1, table.values.take(table.starts, mode="clip"), -1)
        values = only_values[self.values]
        others = np.flatnonzero(values < 0)
        if not len(others):
            return Ragged(values, self.bounds)
        rows = table.take(self.values[others])
        values = np.delete(values, others)
        values = np.insert(values, (others - np.arange(len(others))).repeat(rows.lengths), rows.values)
        bounds = np.zeros(len(self.bounds), np.intp)
        np.add.at(bounds[1:], self.rows_of(others), rows.lengths - 1)
        np.cumsum(bounds, out=bounds)
        return Ragged(values, bounds + self.bounds)

    def count(self, chosen: Bools) -> Ints:
        """How many values of each row are chosen."""
        return np.bincount(self.rows_of(np.flatnonzero(chosen)), minlength=len(self))

    def rows_of(self, places: Ints) -> Ints:
        """The row that holds each of these places in `values`."""
        return self.bounds.searchsorted(places, side="right") - 1
