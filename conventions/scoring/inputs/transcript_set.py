"""All the rows of a reference or of one hypothesis, as columns in the order of their files."""

from array import array
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import chain, groupby
from operator import itemgetter
from typing import TypeVar

import numpy as np

from conventions.extension.convention import Convention
from conventions.model.left_out import LeftOut
from conventions.model.tier import Tier, Utterance
from conventions.scoring.align.ragged import Bools, Ints, bounds_of
from conventions.scoring.inputs.timing import time_order
from conventions.settings.transcript import Transcript

Value = TypeVar("Value")


def side_name(tier: Tier) -> str:
    """What to call a recording's channel: `sw2001A`, `call-2`."""
    joined = tier.recording[-1:].isdigit() and tier.channel.isalpha()
    return ("" if joined else "-").join(filter(None, (tier.recording, tier.channel)))


def speaker_name(tier: Tier) -> str:
    return tier.speaker or tier.name or side_name(tier) or "unknown"


class TranscriptSet:
    def __init__(self, transcripts: Sequence[Transcript], left_out: LeftOut) -> None:
        self.transcripts, self.left_out = transcripts, left_out
        for each in transcripts:
            each.document.require_no_doubt()
            left_out.update(each.document.left_out)
        self.tiers = [tier for each in transcripts for tier in each.document.tiers]
        self._bounds = bounds_of(np.array([len(tier) for tier in self.tiers], np.intp))
        # Row `n` is number `_stacked[n]` of the tiers laid end to end.
        self._stacked: Ints = np.arange(self._bounds[-1], dtype=np.int32)
        self._interleaved = False
        self._spans: list[slice] = []
        first_tier = 0
        for document in (each.document for each in transcripts):
            bounds = self._bounds[first_tier : first_tier + len(document.tiers) + 1]
            self._spans.append(slice(int(bounds[0]), int(bounds[-1])))
            first_tier += len(document.tiers)
            document.source.forget_copies()
            if document.order:
                order = np.fromiter(chain.from_iterable(document.order), np.intp)
                self._stacked[self._spans[-1]] = bounds[order[::2]] + order[1::2]
                self._interleaved = True

    def __len__(self) -> int:
        return len(self._stacked)

    def __getitem__(self, row: int) -> Utterance:
        tier = self.tier_of[row]
        return Utterance(self.tiers[tier], int(self._stacked[row] - self._bounds[tier]))

    def stretches(self) -> Iterator[tuple[slice, Convention, str]]:
        """The rows of each run of files that share a convention and a format."""
        setups = [(each.convention, each.format.name) for each in self.transcripts]
        for (convention, format_name), run in groupby(zip(setups, self._spans, strict=True), itemgetter(0)):
            spans = [span for _, span in run]
            yield slice(spans[0].start, spans[-1].stop), convention, format_name

    def column(self, of_tier: Callable[[Tier], Sequence[Value]], rows: slice = slice(None)) -> list[Value]:
        """A value for each row, or for each of a stretch."""
        start, stop, _ = rows.indices(len(self))
        values: list[Value] = []
        for tier in self.tiers[slice(*self._bounds.searchsorted([start, stop]))]:
            values += of_tier(tier)
        if self._interleaved:
            return list(map(values.__getitem__, (self._stacked[rows] - start).tolist()))
        return values

    @cached_property
    def ids(self) -> list[str]:
        return self.column(lambda tier: tier.ids)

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
        return self._in_order(np.frombuffer(packed, np.int64))

    def _in_order(self, by_tier: Ints) -> Ints:
        return by_tier[self._stacked] if self._interleaved else by_tier

    @cached_property
    def tier_of(self) -> Ints:
        return self._in_order(np.arange(len(self.tiers), dtype=np.int32).repeat(np.diff(self._bounds)))

    @cached_property
    def _rows_by_tier(self) -> Ints:
        return self._stacked.argsort() if self._interleaved else self._stacked

    def where(self, test: Callable[[Tier], object]) -> Bools:
        """For each row, whether its tier passes the test."""
        return np.array([bool(test(tier)) for tier in self.tiers], bool)[self.tier_of]

    def rows(self, tiers: Sequence[int]) -> Ints:
        """The rows of some tiers, in order of time, or of the file if they have no times."""
        rows = [self._rows_by_tier[self._bounds[tier] : self._bounds[tier + 1]] for tier in tiers]
        merged = np.sort(np.concatenate(rows)) if len(rows) > 1 else rows[0]
        if not any(self.tiers[tier].timed for tier in tiers):
            return merged
        return merged[time_order(self.starts[merged], self.ends[merged])]

    def place(self, row: int) -> str:
        """`path:line`, for a message."""
        utterance = self[row]
        source = utterance.tier.source
        return f"{source.path}:{source.position(utterance.place.record[0])[0]}"

    def notes(self) -> list[str]:
        return list(dict.fromkeys(note for each in self.transcripts for note in each.document.notes))
