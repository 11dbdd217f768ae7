"""Finding, among many pairs at once, those in which a word starts with two of the other side's.

It compares hashes, whose collisions only add pairs.
"""

from itertools import pairwise

import numpy as np

from conventions.scoring.align.ragged import Bools, Ints, Ragged, bounds_of, ranges

_BASE = np.uint32(0x9E3779B1)
_MOST_BITS = 26
# Small enough that a block's arrays stay in the processor's cache.
_WORDS_IN_BLOCK = 200_000


def may_join(words: list[str], one: Ragged, other: Ragged) -> Bools:
    """For each pair of rows of indexes into `words`."""
    hashes, found = _Hashes(words), np.zeros(len(one), bool)
    cuts = one.starts.searchsorted(np.arange(0, len(one.values), _WORDS_IN_BLOCK)).tolist()
    for first, stop in pairwise([*cuts, len(one)]):
        sides = one.between(first, stop), other.between(first, stop)
        for pieces, wholes in sides, sides[::-1]:
            found[first + hashes.rows_that_may_join(pieces, wholes)] = True
    return found


class _Hashes:
    """Of words and their beginnings. Each is a polynomial, so that of two words joined needs no string."""

    def __init__(self, words: list[str]) -> None:
        letters = np.frombuffer("".join(words).encode("utf-32-le"), np.uint32)
        lengths = np.fromiter(map(len, words), np.intp, len(words))
        bounds = bounds_of(lengths)
        powers = np.ones(lengths.max() + 1, np.uint32)
        np.cumprod(powers[1:] * _BASE, out=powers[1:])
        sums = np.zeros(len(letters) + 1, np.uint32)
        np.cumsum(letters * powers[ranges(np.ones_like(lengths), lengths)], out=sums[1:])
        self._words, self._shifts = np.diff(sums[bounds]), powers[lengths]
        self._beginnings = Ragged(sums[1:] - sums[bounds[:-1]].repeat(lengths), bounds)
        self._any_beginning = _Sieve(self._beginnings.values)

    def rows_that_may_join(self, pieces: Ragged, wholes: Ragged) -> Ints:
        own, beginnings = self._words.take(pieces.values), self._beginnings
        joined = own[:-1] + own[1:] * self._shifts.take(pieces.values[:-1])
        # Few neighbours begin any word at all, and few words begin with those that do.
        places = np.flatnonzero(self._any_beginning.passes(joined))
        rows, joined = pieces.rows_of(places), joined[places]
        is_wanted = _Sieve(joined).passes(beginnings.values)
        wanted = Ragged(beginnings.values[is_wanted], bounds_of(beginnings.count(is_wanted)))
        suspects = np.flatnonzero((wanted.lengths > 0).take(wholes.values))
        found = wanted.take(wholes.values[suspects])
        in_rows = _Sieve(_in_row(found.values, wholes.rows_of(suspects).repeat(found.lengths)))
        return rows[in_rows.passes(_in_row(joined, rows))]


def _in_row(hashes: Ints, rows: Ints) -> Ints:
    return (hashes + rows.astype(np.uint32)) * _BASE


class _Sieve:
    """Passes these hashes, and about one in fifty others."""

    def __init__(self, hashes: Ints) -> None:
        bits = min(len(hashes).bit_length() + 5, _MOST_BITS)
        self._table, self._shift = np.zeros(1 << bits, bool), 32 - bits
        self._table[hashes >> self._shift] = True

    def passes(self, hashes: Ints) -> Bools:
        return self._table.take(hashes >> self._shift)
