"""A hypothesis and the reference as pairs of utterances, with each one's id, speaker, times and labels."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from conventions.scoring.align.aligner import align
from conventions.scoring.align.alignment import Alignment
from conventions.scoring.align.lattice import depths
from conventions.scoring.align.ragged import Bools, Ints, Ragged
from conventions.scoring.align.vocabulary import OPEN, Vocabulary
from conventions.scoring.inputs.encoding import Encoder
from conventions.scoring.inputs.transcript_set import TranscriptSet, speaker_name
from conventions.scoring.pairing.origins import Origins
from conventions.support import limits
from conventions.support.errors import ContentError

Aligner = Callable[[Vocabulary, Ragged, Ragged], Alignment]

UNKNOWN_SPEAKER = "unknown"
# More files of one utterance than this are clips, not whole calls.
_MOST_SHORT_RECORDINGS = 50


class Heading(NamedTuple):
    """What the reference says about a scored utterance. Times are in microseconds."""

    id: str
    speaker: str
    recording: str
    channel: str
    start: int | None
    end: int | None


class Grouping(NamedTuple):
    """Utterance `members[n]` belongs to the group `names[groups[n]]`. Names may repeat."""

    names: Sequence[str]
    members: Ints
    groups: Ints


class Headings:
    """`rows` holds the reference's rows for each utterance: one, or all those of a side or recording.

    After those come any `spare` utterances, which only the hypothesis has.
    """

    def __init__(self, reference: TranscriptSet, rows: Ragged, spare: Sequence[Heading] = ()) -> None:
        self.reference, self.rows, self._spare = reference, rows, spare

    @cached_property
    def _speakers(self) -> list[str]:
        """For each tier. A recording stands for an unnamed speaker, unless it is one of many clips."""
        tiers = self.reference.tiers
        are_clips = len(tiers) > min(len(self.reference.transcripts), _MOST_SHORT_RECORDINGS)
        return [
            UNKNOWN_SPEAKER
            if are_clips and len(tier) == 1 and not (tier.speaker or tier.name or tier.channel)
            else speaker_name(tier)
            for tier in tiers
        ]

    def __getitem__(self, number: int) -> Heading:
        if number >= len(self.rows):
            return self._spare[number - len(self.rows)]
        rows, reference = self.rows.values[self.rows.span(number)], self.reference
        first = reference[rows[0]]
        tier = first.tier
        recording, speaker = tier.recording, self._speakers[reference.tier_of[rows[0]]]
        if len(rows) == 1 and (tier.has_ids or tier.timed):
            return Heading(first.id, speaker, recording, tier.channel, first.start, first.end)
        tiers = [reference.tiers[each] for each in set(reference.tier_of[rows].tolist())]
        channel = tier.channel if all(each.channel == tier.channel for each in tiers) else ""
        name = (tier.side.name if channel else recording) or speaker
        if len(set(map(speaker_name, tiers))) > 1:
            speaker = name
        end = int(reference.ends[rows].max()) or None
        return Heading(name, speaker, recording, channel, first.start, end)

    def by_speaker(self) -> Grouping:
        """The utterances of each speaker."""
        names = self._speakers.copy()
        groups = self.reference.tier_of[self.rows.values[self.rows.starts]]
        for number in np.flatnonzero(self.rows.lengths > 1).tolist():
            groups[number] = len(names)
            names.append(self[number].speaker)
        groups = np.append(groups, np.arange(len(self._spare)) + len(names))
        return Grouping(names + [each.speaker for each in self._spare], np.arange(len(groups)), groups)

    def by_label(self) -> Grouping:
        """The utterances under each label, for a reference with labels such as `<O,F>`."""
        names: list[str] = []
        members: list[int] = []
        if any("label" in tier.extras for tier in self.reference.tiers):
            labels: list[object] = []
            for tier in self.reference.tiers:
                labels += tier.extras.get("label") or [""] * len(tier)
            firsts = self.rows.values[self.rows.starts].tolist()
            for number in np.flatnonzero(self.rows.lengths == 1).tolist():
                found = set(str(labels[firsts[number]] or "").strip("<>").split(",")) - {""}
                names += found
                members += [number] * len(found)
        return Grouping(names, np.array(members, np.intp), np.arange(len(names)))

    def detached(self) -> "Headings":
        """With all worked out, and no hold on the transcripts."""
        headings = list(map(self.__getitem__, range(len(self.rows) + len(self._spare))))
        return _DetachedHeadings(self.rows, headings, self.by_speaker(), self.by_label())


class _DetachedHeadings(Headings):
    def __init__(self, rows: Ragged, headings: list[Heading], speakers: Grouping, labels: Grouping) -> None:
        self.rows, self._headings, self._groupings = rows, headings, (speakers, labels)

    def __getitem__(self, number: int) -> Heading:
        return self._headings[number]

    def by_speaker(self) -> Grouping:
        return self._groupings[0]

    def by_label(self) -> Grouping:
        return self._groupings[1]

    def detached(self) -> Headings:
        return self


@dataclass(frozen=True)
class UtterancePairs:
    headings: Headings
    reference: Ragged
    hypothesis: Ragged
    origins: tuple[Origins, Origins]
    blocks: Ints
    """Bounds of the runs of utterances that are aligned as one, since nothing divides their hypothesis."""
    present: Bools

    def missing(self) -> list[str]:
        """The ids of utterances with words for which the hypothesis has nothing, not even an empty line."""
        lost = np.flatnonzero(~self.present & (self.reference.lengths > 0))
        return [self.headings[number].id for number in lost.tolist()]

    def rewritten(self, table: Ragged, said: Ints, heard: Ints) -> "UtterancePairs":
        """With rows of `table` in place of the words: one of `said` or `heard` for each word of that side."""
        return replace(
            self,
            reference=Ragged(said, self.reference.bounds).expanded(table),
            hypothesis=Ragged(heard, self.hypothesis.bounds).expanded(table),
            origins=(self.origins[0].grown(table.lengths, said), self.origins[1].grown(table.lengths, heard)),
        )

    def reconciled(self, encoder: Encoder) -> "UtterancePairs":
        """With words in place of units. Where the speech is the same, the hypothesis has the reference's."""
        return self.rewritten(*encoder.reconciled_rows(self.reference, self.hypothesis, self.blocks))

    def expanded(self, table: Ragged) -> "UtterancePairs":
        """With each word replaced by that row of `table`."""
        return self.rewritten(table, self.reference.values, self.hypothesis.values)

    def align(self, vocabulary: Vocabulary, aligner: Aligner = align) -> Alignment:
        """An alignment with a row for each utterance. Raises `ContentError` for one that is past a limit."""
        blocks = self.reference.joined(self.blocks), self.hypothesis.joined(self.blocks)
        for block, cause in filter(None, map(_past_a_limit, blocks)):
            row = self.headings.rows.values[self.headings.rows.starts[self.blocks[block]]]
            raise ContentError(f"{self.headings.reference[row].where}: this or its hypothesis has {cause}")
        alignment = aligner(vocabulary, *blocks)
        if len(alignment.reference) == len(self.reference):
            return alignment
        return alignment.divided(self.reference, self.blocks)


def _past_a_limit(blocks: Ragged) -> tuple[int, str] | None:
    """The first block that is too large to align, and why."""
    if blocks.lengths.max(initial=0) > limits.ALIGNED_WORDS:
        cause = f"over {limits.ALIGNED_WORDS:,} words or characters; divide it into utterances"
        return int(blocks.lengths.argmax()), cause
    branching = np.flatnonzero(blocks.count(blocks.values == OPEN))
    rows = blocks.take(branching)
    depth = depths(rows.values)
    for row in rows.rows_of(np.flatnonzero(depth > limits.ALTERNATION_DEPTH)):
        return branching[row], f"alternations nested over {limits.ALTERNATION_DEPTH} deep"
    trunk = np.flatnonzero(np.append([0], depth) == 0)
    for row in rows.rows_of(trunk[:-1][np.diff(trunk) > limits.ALTERNATION_WORDS]):
        return branching[row], f"an alternation of over {limits.ALTERNATION_WORDS:,} words"
    return None
