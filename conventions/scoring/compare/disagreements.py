"""Each place where a transcriber and the reference differ, with its time and its lines."""

import re
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from conventions.normalizing.notation import split_words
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


class Origins:
    """Where one side's aligned words came from: these rows, whose words each grew into so many places."""

    def __init__(self, encoded: Encoded, rows: Ints, growth: Ints) -> None:
        self._encoded, words = encoded, encoded.words
        self._rows = rows.repeat(words.lengths[rows]).repeat(growth)
        self._numbers = ranges(np.zeros_like(rows), words.lengths[rows]).repeat(growth)

    def where(self, places: list[int]) -> str | None:
        """`path:line` of the last of some aligned words."""
        return self._encoded.transcripts[self._rows[places[-1]]].where if places else None

    def times(self, places: list[int]) -> tuple[int, int] | None:
        """From the start of the first of some aligned words to the end of the last."""
        if places and (first := self._word_times(places[0])) and (last := self._word_times(places[-1])):
            return first[0], last[1]
        return None

    def _word_times(self, place: int) -> tuple[int, int] | None:
        utterance, word = self._encoded.transcripts[self._rows[place]], self._numbers[place]
        if utterance.start is None or utterance.end is None:
            return None
        if (timed := utterance.tier.words) and (rows := utterance.word_rows()):
            said = self._encoded.normalizers[utterance.tier].words(utterance.tokens)
            stops = accumulate(len(split_words(words)) for words in said)
            found = next((each for each, stop in zip(rows, stops, strict=True) if stop > word), None)
            if found is not None:
                return timed.starts[found], timed.ends[found]
        return utterance.start, utterance.end


def disagreements(system: SystemScore, reference: Origins, other: Origins) -> Iterator[Disagreement]:
    """Each run of errors in the system's alignment, in order."""
    alignment = system.alignment
    for number in np.flatnonzero(alignment.counts[1:].any(axis=0)).tolist():
        heading, steps = system.headings[number], alignment.steps(number)
        placed = list(alignment.placed_steps(number))
        for run in re.finditer("[^C]+", "".join(step.edit for step in steps)):
            first, stop = run.span()
            down, across = (_nearest(placed, first, stop, side) for side in (1, 2))
            here, there = reference.times(down), other.times(across)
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
                reference.where(down),
                other.where(across),
            )


def _text(words: Iterator[str | None]) -> str:
    return " ".join(filter(None, words))


def _nearest(steps: list[PlacedStep], first: int, stop: int, side: int) -> list[int]:
    """One side's words in these steps, or failing that its word on either hand."""
    for stretch in steps[first:stop], steps[max(first - 1, 0) : stop + 1]:
        if places := [place for step in stretch if isinstance(place := step[side], int)]:
            return places
    return []
