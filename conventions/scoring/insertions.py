"""Steps along a row of the table of costs: skipping words of the hypothesis."""

import numpy as np

from conventions.scoring.lattice import Lattice
from conventions.scoring.ragged import Ints, bounds_of


def _running_minimum(values: Ints, reach: int) -> None:
    """In place, where no minimum carries further than `reach` places."""
    # One pass of `accumulate` takes as long as twenty of `minimum`, which also costs 300 places a call.
    if reach.bit_length() * (len(values) + 6000) > 20 * len(values):
        np.minimum.accumulate(values, out=values)
        return
    for power in range(reach.bit_length()):
        values[1 << power :] = np.minimum(values[1 << power :], values[: -(1 << power)])


class Insertions:
    """Lowers the costs in a row to what skipping hypothesis words allows.

    Less the running sum of skip costs, that is a running minimum. A `barrier` in the sum at the
    start of each hypothesis or branch keeps the minimum from carrying over from the one before.
    """

    def __init__(self, lattice: Lattice, skip_costs: Ints, widths: Ints, barrier: int) -> None:
        self._levels = lattice.levels
        self._reach = int(widths.max()) - 1
        costs = lattice.cheapest_costs(skip_costs)
        costs[bounds_of(widths)[1:-1]] = barrier
        for level in self._levels:
            costs[level.heads] = barrier
        self._trunk = np.flatnonzero(lattice.depth == 0) if self._levels else slice(None)
        trunk_sums = np.cumsum(costs[self._trunk])
        self.dtype: type[np.int32 | np.int64] = np.int32 if trunk_sums[-1] + barrier < 2**29 else np.int64
        self._trunk_sums: Ints = trunk_sums.astype(self.dtype)
        self._level_sums = [np.cumsum(costs[level.places]) for level in self._levels]

    def _sweep(self, row: Ints, places: Ints | slice, sums: Ints) -> None:
        values = row[places] - sums
        _running_minimum(values, self._reach)
        row[places] = values + sums

    def apply(self, row: Ints) -> None:
        if not self._levels:
            return self._sweep(row, self._trunk, self._trunk_sums)
        levels = list(zip(self._levels, self._level_sums, strict=True))
        for level, sums in reversed(levels):
            self._sweep(row, level.places, sums)
            row[level.closes] = np.minimum.reduceat(row[level.ends], level.first_ends)
        self._sweep(row, self._trunk, self._trunk_sums)
        for level, sums in levels:
            row[level.heads] = row[level.forks]
            self._sweep(row, level.places, sums)
        return None
