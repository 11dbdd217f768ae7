"""Steps along a row of the table of costs: skipping words of the hypothesis."""

import numpy as np

from conventions.scoring.align.lattice import Lattice
from conventions.scoring.align.ragged import Ints, bounds_of


def running_minimum(values: Ints, passes: int, result: Ints) -> None:
    """Write the running minimum of `values`, which this spoils, where none carries `2**passes` places."""
    if not passes:
        np.minimum.accumulate(values, out=result)
        return
    # The two arrays take turns, so an odd number of passes ends in `result`.
    for shift in (1 << power for power in range(passes)):
        result[:shift] = values[:shift]
        np.minimum(values[shift:], values[:-shift], out=result[shift:])
        values, result = result, values


class Insertions:
    """Lowers the costs in a row to what skipping hypothesis words allows.

    Rows hold their costs less `baseline`, the cost of skipping everything up to each column, so
    this is a running minimum. A `barrier` in the baseline at the start of each hypothesis keeps the
    minimum from carrying over from the one before. Branches are swept in the same way, level by level.
    """

    def __init__(self, lattice: Lattice, skip_costs: Ints, widths: Ints, barrier: int) -> None:
        costs = lattice.cheapest_costs(skip_costs)
        costs[bounds_of(widths)[1:-1]] = barrier
        rises = costs * (lattice.depth == 0) if lattice.branches else costs
        self.dtype: type[np.int32 | np.int64] = np.int32 if rises.sum() + barrier < 2**29 else np.int64
        self.rises: Ints = rises.astype(self.dtype)
        self.baseline: Ints = np.cumsum(self.rises, dtype=self.dtype)

        self._inside = np.flatnonzero(lattice.depth) if lattice.branches else None
        self._never = np.iinfo(self.dtype).max
        # `accumulate` is forty times slower a value than `minimum`, so doubling shifts win on long rows.
        passes = int(widths.max() - 1).bit_length() | 1
        self._passes = passes if passes * (len(costs) + 10_000) <= 40 * len(costs) else 0
        self.pending: Ints = np.empty(len(costs), self.dtype)
        """Where the caller puts the row to be lowered."""
        self._levels = []
        for level in lattice.levels:
            costs[level.heads] = barrier
            self._levels.append((level, np.cumsum(costs[level.places]), self.rises[level.closes]))

    def into(self, result: Ints) -> None:
        """Write the lowered row."""
        if self._inside is None:
            running_minimum(self.pending, self._passes, result)
            return
        row = self.pending
        for level, sums, rises in reversed(self._levels):
            _sweep(row, level.places, sums)
            row[level.closes] = np.minimum.reduceat(row[level.ends], level.first_ends) - rises
        # A cost inside an alternation leaves it only by its `}`.
        inside, row[self._inside] = row[self._inside], self._never
        running_minimum(row, self._passes, result)
        result[self._inside] = inside
        for level, sums, _ in self._levels:
            result[level.heads] = result[level.forks]
            _sweep(result, level.places, sums)


def _sweep(row: Ints, places: Ints, sums: Ints) -> None:
    row[places] = np.minimum.accumulate(row[places] - sums) + sums
