"""The parts of a hypothesis that are placed in time: its rows, or the words that a GLM made of a row."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from conventions.model.time import SECOND
from conventions.scoring.align.ragged import Ints, Ragged, bounds_of, ranges
from conventions.scoring.align.vocabulary import BAR, CLOSE, OPEN
from conventions.scoring.inputs.encoding import Encoded


class Pieces:
    """With `sharing`, a timed word that became several shares its time equally, as NIST's filter has it."""

    def __init__(self, encoded: Encoded, sharing: bool) -> None:
        self._encoded, self._side = encoded, encoded.side
        self.words = words = encoded.words
        self._counts = np.ones(len(words), np.int32)
        self._split = self._alternations = np.empty(0, np.intp)
        if sharing:
            several = self._side.where(lambda tier: tier.one_word_each) & (words.lengths > 1)
            branching = words.count(words.values == OPEN) > 0
            self._split, self._alternations = (
                np.flatnonzero(several & ~branching),
                np.flatnonzero(several & branching),
            )
            self._counts[self._split] = words.lengths[self._split]
            self.words = Ragged(
                words.values, np.append(ranges(words.starts, self._counts), [len(words.values)])
            )
        self._firsts = bounds_of(self._counts)

    def of(self, rows: Ints) -> Ints:
        return ranges(self._firsts[rows], self._counts[rows])

    def rows_of(self, pieces: Ints) -> Ints:
        return np.arange(len(self._counts)).repeat(self._counts)[pieces]

    @cached_property
    def midpoints(self) -> NDArray[np.float64]:
        """In seconds, with the arithmetic of sclite, whose rounding decides a tie with a segment's end."""
        starts, ends = self._side.starts, self._side.ends
        midpoints: NDArray[np.float64] = (ends - starts) / (2 * SECOND)
        midpoints += starts / SECOND
        if len(self._split):
            midpoints = midpoints.repeat(self._counts)

        def share(row: int, count: int, index: int) -> float:
            duration = int(ends[row] - starts[row]) / SECOND / count
            return round(int(starts[row]) / SECOND + duration * index, 3) + round(duration, 3) / 2

        for row, count in zip(self._split.tolist(), self._counts[self._split].tolist(), strict=True):
            midpoints[self._firsts[row] : self._firsts[row + 1]] = [
                share(row, count, i) for i in range(count)
            ]
        for row in self._alternations.tolist():
            # An alternation goes whole, by its latest word. One that the file itself holds has that time.
            if "{" not in self._side[row].text:
                count = _longest_choice(self._encoded.words.values[self._encoded.words.span(row)].tolist())
                midpoints[self._firsts[row]] = share(row, count, count - 1)
        return midpoints


def _longest_choice(words: list[int]) -> int:
    lengths = [0]
    for word in words:
        if word == BAR:
            lengths.append(0)
        elif word not in (OPEN, CLOSE):
            lengths[-1] += 1
    return max(*lengths, 1)
