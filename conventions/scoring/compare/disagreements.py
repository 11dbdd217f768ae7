"""Each place where a transcriber and the reference differ, with its time and its lines."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from conventions.scoring.align.alignment import PlacedStep
from conventions.scoring.pairing.origins import Origins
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


def disagreements(system: SystemScore, reference: Origins, other: Origins) -> Iterator[Disagreement]:
    """Each run of errors in the system's alignment, in order."""
    alignment, words = system.alignment, system.alignment.vocabulary.words

    def text(steps: list[PlacedStep], side: int) -> str:
        ids = (alignment.reference if side == 1 else alignment.hypothesis).values
        return " ".join([words[ids.item(place)] for place in _places(steps, side)])

    for number in np.flatnonzero(alignment.counts[1:].any(axis=0)).tolist():
        heading, placed = system.headings[number], list(alignment.placed_steps(number))
        for run in re.finditer("[^C]+", "".join([step[0] for step in placed])):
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
                text(placed[first:stop], 1),
                text(placed[first:stop], 2),
                text(placed[max(first - CONTEXT_WORDS, 0) : first], 1),
                text(placed[stop : stop + CONTEXT_WORDS], 1),
                reference.where(down),
                other.where(across),
            )


def _places(steps: list[PlacedStep], side: int) -> list[int]:
    return [place for step in steps if isinstance(place := step[side], int)]


def _nearest(steps: list[PlacedStep], first: int, stop: int, side: int) -> list[int]:
    """One side's words in these steps, or failing that its word on either hand."""
    return _places(steps[first:stop], side) or _places(steps[max(first - 1, 0) : stop + 1], side)
