"""What the reference says about each scored utterance: its id, speaker, times and labels."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from conventions.scoring.align.ragged import Ints, Ragged
from conventions.scoring.inputs.transcript_set import TranscriptSet, side_name, speaker_name


class Heading(NamedTuple):
    """Times are in microseconds."""

    id: str
    speaker: str
    recording: str
    channel: str
    start: int | None
    end: int | None


class Grouping(NamedTuple):
    """Utterance `members[n]` belongs to the group `names[groups[n]]`."""

    names: Sequence[str]
    members: Ints
    groups: Ints


class Headings:
    """`rows` holds the reference's rows for each utterance: one, or all those of a side or recording."""

    def __init__(self, reference: TranscriptSet, rows: Ragged) -> None:
        self.reference, self.rows = reference, rows

    def __getitem__(self, number: int) -> Heading:
        rows, side = self.rows.values[self.rows.span(number)], self.reference
        first = side[rows[0]]
        tier = first.tier
        if len(rows) == 1 and (tier.has_ids or tier.timed):
            return Heading(first.id, speaker_name(tier), tier.recording, tier.channel, first.start, first.end)
        tiers = [side.tiers[each] for each in np.unique(side.tier_of[rows]).tolist()]
        channel = tier.channel if all(each.channel == tier.channel for each in tiers) else ""
        name = (side_name(tier) if channel else tier.recording) or speaker_name(tier)
        speaker = speaker_name(tier) if len(set(map(speaker_name, tiers))) == 1 else name
        return Heading(
            name, speaker, tier.recording, channel, first.start, int(side.ends[rows].max()) or None
        )

    def by_speaker(self) -> Grouping:
        names = list(map(speaker_name, self.reference.tiers))
        groups = self.reference.tier_of[self.rows.values[self.rows.starts]]
        for number in np.flatnonzero(self.rows.lengths > 1).tolist():
            groups[number] = len(names)
            names.append(self[number].speaker)
        return _in_any_case(Grouping(names, np.arange(len(groups)), groups))

    def by_label(self) -> Grouping:
        names: list[str] = []
        members: list[int] = []
        if any("label" in tier.extras for tier in self.reference.tiers):
            labels = self.reference.column(lambda tier: tier.extras.get("label") or [""] * len(tier))
            single = np.flatnonzero(self.rows.lengths == 1)
            for number, row in zip(
                single.tolist(), self.rows.values[self.rows.starts[single]].tolist(), strict=True
            ):
                found = set(str(labels[row] or "").strip("<>").split(",")) - {""}
                names += found
                members += [number] * len(found)
        return _in_any_case(Grouping(names, np.array(members, np.intp), np.arange(len(names))))


def _in_any_case(grouping: Grouping) -> Grouping:
    """Merges groups of one name, and sorts them."""
    spellings = {name.casefold(): name for name in sorted(set(grouping.names), reverse=True)}
    numbers = {key: number for number, key in enumerate(sorted(spellings))}
    renumbered = np.array([numbers[name.casefold()] for name in grouping.names], np.intp)
    return Grouping([spellings[key] for key in numbers], grouping.members, renumbered[grouping.groups])
