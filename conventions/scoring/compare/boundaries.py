"""Scoring a transcriber's segmentation against the reference's."""

from typing import NamedTuple

from conventions.scoring.inputs.transcript_set import TranscriptSet, speaker_name
from conventions.scoring.pairing.speakers import SpeakerMatch


class Unmatched(NamedTuple):
    speaker: str
    time: int
    """Microseconds."""
    kind: str


class Boundaries(NamedTuple):
    matched: int
    missed: list[Unmatched]
    extra: list[Unmatched]

    @property
    def reference(self) -> int:
        return self.matched + len(self.missed)


def score_boundaries(
    reference: TranscriptSet, other: TranscriptSet, matches: list[SpeakerMatch], tolerance: int
) -> Boundaries | None:
    """None unless some speaker has timed utterances in both transcripts. `tolerance` is in microseconds."""
    matched, missed, extra = 0, [], []
    pairs = [
        ([reference.tiers[n] for n in each.reference], [other.tiers[n] for n in each.other])
        for each in matches
    ]
    timed = [pair for pair in pairs if all(tier.has_timed_utterances for tier in pair[0] + pair[1])]
    for tiers, others in timed:
        # A transcript that accounts for all time begins and ends with its audio, by nobody's choice.
        covering = [tier for tier in tiers + others if tier.covers_all_time]
        edges = {0, *(min(tier.starts) for tier in covering), *(max(tier.ends) for tier in covering)}
        times, other_times = (
            sorted({time for tier in side for time in (*tier.starts, *tier.ends)} - edges)
            for side in (tiers, others)
        )
        not_found, added = match_boundaries(times, other_times, tolerance)
        matched += len(times) - len(not_found)
        missed += [Unmatched(speaker_name(tiers[0]), time, "missed") for time in not_found]
        extra += [Unmatched(speaker_name(tiers[0]), time, "extra") for time in added]
    return Boundaries(matched, missed, extra) if timed else None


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
