"""Scoring a transcriber's segmentation against the reference's."""

from collections.abc import Sequence
from typing import NamedTuple

from conventions.model.tier import Tier
from conventions.scoring.inputs.timing import match_boundaries
from conventions.scoring.inputs.transcript_set import speaker_name


class Boundary(NamedTuple):
    speaker: str
    time: int
    """Microseconds."""


class Boundaries(NamedTuple):
    matched: int
    missed: list[Boundary]
    extra: list[Boundary]

    @property
    def reference(self) -> int:
        return self.matched + len(self.missed)


def score_boundaries(sides: Sequence[tuple[list[Tier], list[Tier]]], tolerance: int) -> Boundaries | None:
    """None unless some side has timed utterances in both transcripts."""
    timed = [
        pair for pair in sides if all(tier.timed and not tier.one_word_each for tier in pair[0] + pair[1])
    ]
    matched, missed, extra = 0, [], []
    for ours, theirs in timed:
        # A transcript that accounts for all time begins and ends with its audio, by nobody's choice.
        covering = [tier for tier in ours + theirs if tier.covers_all_time]
        edges = {0, *(min(tier.starts) for tier in covering), *(max(tier.ends) for tier in covering)}
        times = [
            sorted({time for tier in side for time in (*tier.starts, *tier.ends)} - edges)
            for side in (ours, theirs)
        ]
        not_found, added = match_boundaries(times[0], times[1], tolerance)
        matched += len(times[0]) - len(not_found)
        missed += [Boundary(speaker_name(ours[0]), time) for time in not_found]
        extra += [Boundary(speaker_name(ours[0]), time) for time in added]
    return Boundaries(matched, missed, extra) if timed else None
