"""Each place where a transcriber and the reference differ, with its time and its lines."""

import re
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from conventions.model.tier import Utterance
from conventions.scoring.align.alignment import PlacedStep
from conventions.scoring.align.ragged import Ints, ranges
from conventions.scoring.inputs.encoding import Encoded
from conventions.scoring.results import SystemScore

CONTEXT_WORDS = 3


class Disagreement(NamedTuple):
    """A run of errors. Times are in microseconds: the words' own if known, or else the utterance's."""

    utterance: str
    speaker: str
    start: int | None
    end: int | None
    edits: str
    reference: str
    other: str
    before: str
    after: str
    reference_place: str | None
    """`path:line` of the words, or of the nearest on that side."""
    other_place: str | None


class Origins(NamedTuple):
    """Where each aligned word of one side came from: its place in `encoded.words.values`."""

    encoded: Encoded
    places: Ints

    @classmethod
    def of(cls, encoded: Encoded, rows: Ints, growth: Ints) -> "Origins":
        """For the words of these rows, each of which has grown into so many aligned places."""
        return cls(encoded, ranges(encoded.words.starts[rows], encoded.words.lengths[rows]).repeat(growth))

    def locate(self, aligned: int) -> tuple[int, int]:
        """The row, and the number of the word in that row."""
        words = self.encoded.words
        row = int(words.rows_of(self.places[aligned : aligned + 1])[0])
        return row, int(self.places[aligned] - words.bounds[row])

    def times(self, aligned: int) -> tuple[int, int] | None:
        row, word = self.locate(aligned)
        utterance: Utterance = self.encoded.side[row]
        if utterance.start is None or utterance.end is None:
            return None
        if (timed := utterance.tier.words) and (rows := utterance.word_rows()):
            stops = accumulate(self.encoded.words_per_token(row))
            found = next((each for each, stop in zip(rows, stops, strict=True) if stop > word), None)
            if found is not None:
                return timed.starts[found], timed.ends[found]
        return utterance.start, utterance.end


def disagreements(system: SystemScore, ours: Origins, theirs: Origins) -> Iterator[Disagreement]:
    alignment = system.alignment
    for number in np.flatnonzero(alignment.counts[1:].any(axis=0)).tolist():
        heading, steps, placed = (
            system.headings[number],
            alignment.steps(number),
            list(alignment.placed_steps(number)),
        )
        for run in re.finditer("[^C]+", "".join(step.edit for step in steps)):
            first, stop = run.span()
            down, across = (_nearest(placed, first, stop, side) for side in (1, 2))
            here, there = _times(ours, down), _times(theirs, across)
            # Words added in a pause may be far from their neighbours in the reference.
            if here and there and set(run[0]) == {"I"} and (there[1] <= here[0] or here[1] <= there[0]):
                here = there
            start, end = here or there or (heading.start, heading.end)
            yield Disagreement(
                heading.id,
                heading.speaker,
                start,
                end,
                run[0],
                _text(step.reference for step in steps[first:stop]),
                _text(step.hypothesis for step in steps[first:stop]),
                _text(step.reference for step in steps[max(first - CONTEXT_WORDS, 0) : first]),
                _text(step.reference for step in steps[stop : stop + CONTEXT_WORDS]),
                _place(ours, down),
                _place(theirs, across),
            )


def _text(words: Iterator[str | None]) -> str:
    return " ".join(filter(None, words))


def _nearest(steps: list[PlacedStep], first: int, stop: int, side: int) -> list[int]:
    """One side's words in these steps, or failing that its word on either hand."""
    for stretch in steps[first:stop], steps[max(first - 1, 0) : stop + 1]:
        if places := [place for step in stretch if isinstance(place := step[side], int)]:
            return places
    return []


def _times(origins: Origins, places: list[int]) -> tuple[int, int] | None:
    if places and (first := origins.times(places[0])) and (last := origins.times(places[-1])):
        return first[0], last[1]
    return None


def _place(origins: Origins, places: list[int]) -> str | None:
    return origins.encoded.side.place(origins.locate(places[-1])[0]) if places else None
