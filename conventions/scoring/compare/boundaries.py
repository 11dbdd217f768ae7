"""Scoring a transcriber's segmentation against the reference's."""

from typing import NamedTuple

from conventions.scoring.inputs.transcript_set import TranscriptSet
from conventions.scoring.pairing.speakers import SpeakerMatch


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


def score_boundaries(
    reference: TranscriptSet, other: TranscriptSet, matches: list[SpeakerMatch], tolerance: int
) -> Boundaries | None:
    """None unless some speaker has timed utterances in both transcripts. `tolerance` is in microseconds."""
    found = None
    for match in matches:
        tiers, others = [reference.tiers[n] for n in match.reference], [other.tiers[n] for n in match.other]
        if not all(tier.has_timed_utterances for tier in tiers + others):
            continue
        # A transcript that accounts for all time begins and ends with its audio, by nobody's choice.
        covering = [tier for tier in tiers + others if tier.covers_all_time]
        edges = {0, *(min(tier.starts) for tier in covering), *(max(tier.ends) for tier in covering)}
        times, other_times = (
            sorted({time for tier in side for time in (*tier.starts, *tier.ends)} - edges)
            for side in (tiers, others)
        )
        missed, extra = match_boundaries(times, other_times, tolerance)
        speaker, found = reference.speaker_name(tiers[0]), found or Boundaries(0, [], [])
        found.missed.extend(Boundary(speaker, time) for time in missed)
        found.extra.extend(Boundary(speaker, time) for time in extra)
        found = found._replace(matched=found.matched + len(times) - len(missed))
    return found


def match_boundaries(reference: list[int], other: list[int], tolerance: int) -> tuple[list[int], list[int]]:
    """The boundaries of each sorted list that are left when as many as possible pair up one to one."""
    missed, extra = [], []
    waiting = other[::-1]
    for time in reference:
        while waiting and waiting[-1] < time - tolerance:
            extra.append(waiting.pop())
        if waiting and waiting[-1] <= time + tolerance:
            waiting.pop()
        else:
            missed.append(time)
    return missed, extra + waiting[::-1]
