"""All the rows of a reference or of one hypothesis, as columns."""

from array import array
from collections.abc import Callable, Sequence
from functools import cached_property, reduce
from itertools import chain
from operator import iadd

import numpy as np

from conventions.model.identity import Recording, distinct_names
from conventions.model.left_out import LeftOut
from conventions.model.tier import Tier, Utterance
from conventions.scoring.align.ragged import Bools, Ints, bounds_of
from conventions.settings.transcript import Transcript


class TranscriptSet:
    """The tiers of some transcripts, laid end to end. A row is an utterance or a timed word.

    Raises `ContentError` if the layout of a transcript is in doubt.
    """

    def __init__(self, transcripts: Sequence[Transcript], left_out: LeftOut) -> None:
        self.transcripts, self.left_out = transcripts, left_out
        for each in transcripts:
            each.document.require_no_doubt()
            each.document.source.forget_copies()
            left_out.update(each.document.left_out)
        self.notes = list(dict.fromkeys(note for each in transcripts for note in each.document.notes))
        self.tiers = [tier for each in transcripts for tier in each.document.tiers]
        lengths = np.array([len(tier) for tier in self.tiers], np.intp)
        self._bounds = bounds_of(lengths)
        self.tier_of: Ints = np.arange(len(lengths), dtype=np.int32).repeat(lengths)

    def __len__(self) -> int:
        return len(self.tier_of)

    def __getitem__(self, row: int) -> Utterance:
        tier = self.tier_of[row]
        return Utterance(self.tiers[tier], int(row - self._bounds[tier]))

    @cached_property
    def recordings(self) -> set[Recording]:
        return {tier.side.recording for tier in self.tiers}

    @cached_property
    def _distinct_names(self) -> dict[Recording, str]:
        return distinct_names(each for each in self.recordings if each.is_named_by_file)

    def recording_name(self, recording: Recording) -> str:
        """Its name, after that of its folder if it has a namesake: `s1_01`."""
        return self._distinct_names[recording] if recording.is_named_by_file else recording.name

    def side_name(self, tier: Tier) -> str:
        """What a report calls the tier's side."""
        return self.recording_name(tier.side.recording).removesuffix(tier.recording) + tier.side.name

    def speaker_name(self, tier: Tier) -> str:
        """What a report calls the tier's speaker."""
        name = tier.speaker or tier.name
        return name if name and name != tier.side.name else self.side_name(tier) or "unknown"

    @cached_property
    def file_order(self) -> Ints:
        """Each row's rank in the order of the files, where tiers may interleave."""
        ranks, starts = np.arange(len(self), dtype=np.int32), self._bounds
        for document in (each.document for each in self.transcripts):
            if document.order:
                tiers, indexes = np.fromiter(chain.from_iterable(document.order), np.intp).reshape(-1, 2).T
                ranks[starts[tiers] + indexes] = starts[0] + np.arange(len(tiers))
            starts = starts[len(document.tiers) :]
        return ranks

    @cached_property
    def ids(self) -> list[str]:
        return reduce(iadd, (tier.ids for tier in self.tiers), [])

    @cached_property
    def starts(self) -> Ints:
        return self._times(lambda tier: tier.starts)

    @cached_property
    def ends(self) -> Ints:
        return self._times(lambda tier: tier.ends)

    def _times(self, of_tier: Callable[[Tier], Sequence[int]]) -> Ints:
        packed = array("q")
        for tier in self.tiers:
            packed.extend(of_tier(tier) or [0] * len(tier))
        return np.frombuffer(packed, np.int64)

    def where(self, test: Callable[[Tier], object]) -> Bools:
        """For each row, whether its tier passes the test."""
        return np.array([bool(test(tier)) for tier in self.tiers], bool)[self.tier_of]

    def rows(self, tiers: Sequence[int]) -> Ints:
        """The rows of the tiers with these numbers, in order of time, or of the file if they have none."""
        rows: Ints = np.concatenate([np.arange(*self._bounds[tier : tier + 2]) for tier in tiers])
        if len(tiers) > 1:
            rows = rows[self.file_order[rows].argsort()]
        starts = self.starts[rows]
        # Rows that are already in order keep it, whatever their ends.
        return rows if (starts[1:] >= starts[:-1]).all() else rows[np.lexsort((self.ends[rows], starts))]
