"""The table of least costs for a batch of utterance pairs, and the path that sclite takes through it.

Row `i` holds the `i`th reference word of every pair. The columns are all the hypotheses, end to end.
"""

from collections import defaultdict
from typing import Any

import numpy as np
from numpy.typing import NDArray

from conventions.scoring.align.lattice import Lattice
from conventions.scoring.align.ragged import Bools, Ints, bounds_of, ranges
from conventions.scoring.align.vocabulary import FIRST_WORD, SKIP_COST, START, SUBSTITUTION_COST, Vocabulary

# How a cell is reached. The first three add up where steps tie, and the highest wins.
DELETE, INSERT, PAIR, JUMP, STOP = 0, 1, 2, 4, 5
# What became of a word. UNUSED words are in a branch that was not taken.
UNUSED, CORRECT, SUBSTITUTED, UNPAIRED = range(4)


class RunningMinimum:
    """The running minimum of `length` values, where none carries further than `reach` places."""

    def __init__(self, length: int, reach: int, dtype: type[np.int32 | np.int64]) -> None:
        # `accumulate` is forty times slower a value than `minimum`, so doubling shifts win on long rows.
        shifts = [1 << power for power in range(reach.bit_length())]
        if len(shifts) * (length + 10_000) > 40 * length:
            shifts = []
        buffers = np.full((2, reach + length), np.iinfo(dtype).max, dtype)
        self.values: Ints = buffers[0, reach:]
        self._passes = [
            (buffers[turn % 2, reach:], buffers[turn % 2, reach - shift : -shift], buffers[~turn % 2, reach:])
            for turn, shift in enumerate(shifts)
        ]
        self._last = self._passes.pop()[:2] if shifts else None

    def into(self, result: Ints) -> Ints:
        """Write the running minimum of `values`, which this spoils."""
        if self._last is None:
            return np.minimum.accumulate(self.values, out=result)
        for values, shifted, lower in self._passes:
            np.minimum(values, shifted, out=lower)
        np.minimum(*self._last, out=result)
        return result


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
        self._minimum = RunningMinimum(len(costs), int(widths.max()) - 1, self.dtype)
        self.pending: Ints = self._minimum.values
        """Where the caller puts the row to be lowered."""
        self._levels = []
        for level in lattice.levels:
            costs[level.heads] = barrier
            self._levels.append((level, np.cumsum(costs[level.places]), self.rises[level.closes]))

    def into(self, result: Ints) -> None:
        """Write the lowered row."""
        if self._inside is None:
            self._minimum.into(result)
            return
        row = self.pending
        for level, sums, rises in reversed(self._levels):
            _sweep(row, level.places, sums)
            row[level.closes] = np.minimum.reduceat(row[level.ends], level.first_ends) - rises
        # A cost inside an alternation leaves it only by its `}`.
        inside, row[self._inside] = row[self._inside], self._never
        self._minimum.into(result)[self._inside] = inside
        for level, sums, _ in self._levels:
            result[level.heads] = result[level.forks]
            _sweep(result, level.places, sums)


def _sweep(row: Ints, places: Ints, sums: Ints) -> None:
    row[places] = np.minimum.accumulate(row[places] - sums) + sums


class CostTable:
    """`reference` has a row for each pair, and `widths` says how `hypothesis` divides among them.

    Every reference and hypothesis begins with START. `top` gives the costs of the first row where
    the table continues another.
    """

    def __init__(
        self, vocabulary: Vocabulary, reference: Ints, hypothesis: Ints, widths: Ints, top: Ints | None = None
    ) -> None:
        self._vocabulary, self._continues = vocabulary, top is not None
        self._reference = np.ascontiguousarray(reference.T)
        self._hypothesis, self._widths = hypothesis, widths
        self._down, self._across = Lattice(reference.ravel()), Lattice(hypothesis)
        self.first_columns = bounds_of(widths)[:-1]
        self.height, self.width = reference.shape[1], len(hypothesis)
        self._skip_costs = vocabulary.skip_cost.take(hypothesis)

        dearest = SKIP_COST * (self.height + int(widths.max())) + (0 if top is None else int(top.max()))
        self._insertions = insertions = Insertions(self._across, self._skip_costs, widths, dearest)
        # Each cost, less the baseline of its column and SKIP_COST for each row: most skips are then free.
        self._costs: Ints = np.empty((self.height, self.width), insertions.dtype)
        top = np.where(hypothesis == START, 0, dearest) if top is None else top
        insertions.pending[:] = top - insertions.baseline
        insertions.into(self._costs[0])
        self.differs = self._differences()
        self._fill(dearest)

    @property
    def bottom(self) -> Ints:
        """The costs of the last row."""
        costs: Ints = self._costs[-1] + self._insertions.baseline + SKIP_COST * (self.height - 1)
        return costs

    def _spread(self, values: NDArray[Any]) -> NDArray[Any]:
        """A value for each pair, as a value for each column."""
        return values if len(self._widths) == 1 else values.repeat(self._widths, axis=-1)

    def _differences(self) -> Bools:
        vocabulary, reference, hypothesis = self._vocabulary, self._reference, self._hypothesis
        spelling = vocabulary.spelling
        differs: Bools = self._spread(spelling.take(reference)) != spelling.take(hypothesis)
        rows, pairs = np.nonzero(vocabulary.loose_in_reference.take(reference))
        if len(rows):
            widths = self._widths[pairs]
            columns = ranges(self.first_columns[pairs], widths)
            matched = vocabulary.match(reference[rows, pairs].repeat(widths), hypothesis[columns])
            differs[rows.repeat(widths)[matched], columns[matched]] = False
        columns = np.flatnonzero(vocabulary.loose_in_hypothesis.take(hypothesis))
        if len(columns):
            facing = reference[:, self._pairs_of(columns)]
            differs[:, columns] = ~vocabulary.match(facing, hypothesis[columns])
        return differs

    def _pairs_of(self, columns: Ints) -> Ints:
        return self.first_columns.searchsorted(columns, side="right") - 1

    def _jumps_by_row(self) -> dict[int, list[tuple[int, slice]]]:
        """For each row, the rows that it is reached from by a jump, and in which columns."""
        targets, sources = self._down.jumps
        pairs, rows = np.divmod(targets, self.height)
        starts = self.first_columns[pairs]
        jumps = defaultdict(list)
        columns = np.stack([rows, sources % self.height, starts, starts + self._widths[pairs]], axis=1)
        for row, source, start, stop in columns.tolist():
            jumps[row].append((source, slice(start, stop)))
        return jumps

    def _fill(self, impossible: int) -> None:
        costs, reference, insertions = self._costs, self._reference, self._insertions
        marked = self._down.marked.reshape(-1, self.height).T
        deletions = np.where(marked, impossible, self._vocabulary.skip_cost.take(reference) - SKIP_COST)
        deletions = deletions.astype(costs.dtype)
        only_words = ((deletions == 0) | (reference == START)).all(axis=1).tolist()
        only_marks = set(np.flatnonzero(marked.all(axis=1)).tolist())
        # Each cell's cost by way of pairing its two words. Only words pair.
        self._paired = paired = np.multiply(self.differs, SUBSTITUTION_COST, dtype=costs.dtype)
        barred = costs.dtype.type(impossible)
        paired += (self._hypothesis < FIRST_WORD) * barred - SKIP_COST - insertions.rises
        jumps = self._jumps_by_row()
        rows = zip(costs, costs[:, :-1], costs[1:], paired[1:], paired[1:, 1:], strict=False)
        for number, (above, above_left, row, diagonal, diagonal_rest) in enumerate(rows, 1):
            if number in only_marks:
                row[:] = impossible
            else:
                diagonal_rest += above_left
                if not only_words[number]:
                    diagonal += self._spread((reference[number] < FIRST_WORD) * barred)
                    above = above + self._spread(deletions[number])
                np.minimum(above, diagonal, out=insertions.pending)
                insertions.into(row)
            for source, columns in jumps.get(number, ()):
                reached = costs[source, columns] - SKIP_COST * (number - source)
                np.minimum(row[columns], reached, out=row[columns])

    def _moves(self) -> Ints:
        skipped = self._costs[:, :-1]
        if self._across.branches:
            skipped = skipped + (self._skip_costs - self._insertions.rises)[1:]
        inserted = np.zeros(self._costs.shape, bool)
        np.equal(self._costs[:, 1:], skipped, out=inserted[:, 1:])
        inserted &= self._hypothesis != START
        moves: Ints = (self._paired == self._costs).view(np.uint8) * np.uint8(PAIR)
        moves += inserted
        moves[0] = INSERT
        if self._across.branches:
            moves[:, self._across.marked] = JUMP
        if self._down.branches:
            np.copyto(moves, JUMP, where=self._spread(self._down.marked.reshape(-1, self.height).T))
        moves[0, slice(None) if self._continues else self.first_columns] = STOP
        return moves.ravel()

    def _jump(self, cells: Ints) -> Ints:
        """Each cell's cheapest source. The reference jumps first, and ties go to the first written."""
        rows, columns = np.divmod(cells, self.width)
        places = self._pairs_of(columns) * self.height + rows
        down = self._down.marked[places]
        for chosen, lattice, marks, stride in (
            (down, self._down, places, self.width),
            (~down, self._across, columns, 1),
        ):
            if chosen.any():
                sources = cells[chosen, None] - lattice.distances_back(marks[chosen]) * stride
                costs = self._costs.take(sources) + SKIP_COST * (sources // self.width)
                cells[chosen] = sources[np.arange(len(sources)), costs.argmin(axis=1)]
        return cells

    def trace(self, rows: Ints, columns: Ints) -> tuple[Ints, Ints, Ints]:
        """Walk back from these cells. Returns the fates of each side's words, and where the walks end."""
        moves = self._moves()
        steps = np.array([self.width, 1, self.width + 1, self.width + 1, 0, 0])
        branches = self._down.branches or self._across.branches
        cells = rows * self.width + columns
        visited: list[Ints] = []
        while not visited or (cells != visited[-1]).any():
            for _ in range(4):
                visited.append(cells)
                move = moves.take(cells)
                cells = cells - steps.take(move)
                if branches and len(jumping := (move == JUMP).nonzero()[0]):
                    cells[jumping] = self._jump(cells[jumping])

        path = np.array(visited)
        move = moves.take(path)
        rows = path // self.width
        fates = np.where(move >= PAIR, self.differs.take(path) + np.uint8(CORRECT), np.uint8(UNPAIRED))
        reference, hypothesis = np.zeros(self._down.words.shape, np.uint8), np.zeros(self.width, np.uint8)
        # A step that leaves a side's word alone is written to place 0, which is never a word.
        moving = move < JUMP
        places = rows + np.arange(0, len(reference), self.height)
        reference[places * (moving & (move != INSERT))] = fates
        hypothesis[(path - rows * self.width) * (moving & (move != DELETE))] = fates
        return reference.reshape(-1, self.height), hypothesis, cells
