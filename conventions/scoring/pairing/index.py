"""Finding the part of a reference that a hypothesis names. Letter case never matters."""

import re
from collections import defaultdict
from functools import cached_property

import numpy as np

from conventions.model.tier import Tier
from conventions.scoring.align.ragged import Ints
from conventions.scoring.inputs.transcript_set import TranscriptSet, side_name
from conventions.support.errors import ContentError

MOST_NAMED = 5
_NUMBERED = re.compile(r"(?P<series>\D*)(?P<number>\d{3,20})(?:[-_]?(?P<side>[a-z])|.*)")


def some_of(names: list[str]) -> str:
    more = f" and {len(names) - MOST_NAMED:,} more" if len(names) > MOST_NAMED else ""
    return ", ".join(names[:MOST_NAMED]) + more


def folded(names: list[str]) -> list[str]:
    together = "\0".join(names)
    lowered = together.casefold()
    return names if lowered == together else lowered.split("\0")


def names_for(tier: Tier) -> list[str]:
    """What a tier could be called elsewhere, the most exact first."""
    sides = [tier.recording + joint + tier.channel for joint in ("", "-", "_", ".")] if tier.channel else []
    return [name.casefold() for name in (*sides, tier.recording) if name]


def _only_recording(side: TranscriptSet) -> str | None:
    recordings = {tier.recording.casefold() for tier in side.tiers}
    return recordings.pop() if len(recordings) == 1 and ("" not in recordings or len(side) == 1) else None


def may_be_one_recording(ours: TranscriptSet, theirs: TranscriptSet) -> bool:
    """Whether each side holds one recording, under names like `ref` and `hyp` that say nothing against it."""
    one, other = _only_recording(ours), _only_recording(theirs)
    if one is None or other is None:
        return False
    first, second = _NUMBERED.fullmatch(one), _NUMBERED.fullmatch(other)
    if not (first and second and first["series"] == second["series"]):
        return True
    return int(first["number"]) == int(second["number"]) and not second["side"]


def _is_named_by_file(tier: Tier) -> bool:
    names_itself = tier.channel if tier.timed else tier.has_ids
    return not names_itself and "_".join(tier.source.path.name.split()).startswith(tier.recording)


def has_utterance_ids(tier: Tier) -> bool:
    return tier.has_ids and not tier.one_word_each


def refuse_repeated_ids(side: TranscriptSet) -> None:
    rows = np.flatnonzero(side.where(has_utterance_ids))
    ids = side.ids if len(rows) == len(side) else [side.ids[row] for row in rows.tolist()]
    # Sorting hashes rules out a repeat in a third of the time that a set takes.
    hashes = np.sort(np.fromiter(map(hash, map(str.casefold, ids)), np.int64, len(ids)))
    if (hashes[1:] != hashes[:-1]).all():
        return
    firsts: dict[str, int] = {}
    for row, key in zip(rows.tolist(), folded(ids), strict=True):
        if firsts.setdefault(key, row) != row:
            raise ContentError(
                f"{side.place(row)}: the id `{side.ids[row]}` is also at {side.place(firsts[key])}"
            )


def refuse_repeated_sides(side: TranscriptSet) -> None:
    """Two files may share a speaker's channel only by holding different times of it."""
    seen: dict[tuple[str, str, str], list[Tier]] = defaultdict(list)
    for tier in side.tiers:
        if len(tier) and tier.recording and (tier.timed or not tier.has_ids):
            others = seen[tier.recording.casefold(), tier.channel.casefold(), tier.speaker.casefold()]
            for other in others:
                if other.source is not tier.source and not _apart(tier, other):
                    raise ContentError(
                        f"{tier.source.path}: `{side_name(tier)}` is also in {other.source.path}"
                    )
            others.append(tier)


def overlap_warnings(side: TranscriptSet, rows: Ints) -> list[str]:
    """If speakers overlap in these rows, which are in order of time."""
    first, then = rows[:-1], rows[1:]
    overlapping = then[(side.starts[then] < side.ends[first]) & (side.tier_of[then] != side.tier_of[first])]
    return [
        f"{side.place(row)}: speakers overlap in one channel, and the earlier segment takes the words,"
        " so even a right hypothesis has errors; give each speaker a channel to avoid that"
        for row in overlapping[:1].tolist()
    ]


def _apart(one: Tier, other: Tier) -> bool:
    timed = one.timed and other.timed
    return timed and (max(one.ends) <= min(other.starts) or max(other.ends) <= min(one.starts))


class ReferenceIndex:
    def __init__(self, reference: TranscriptSet) -> None:
        self._reference = reference
        refuse_repeated_sides(reference)
        refuse_repeated_ids(reference)

    @cached_property
    def rows_by_id(self) -> dict[str, int]:
        return dict(zip(folded(self._reference.ids), range(len(self._reference)), strict=True))

    @cached_property
    def _tiers_by_name(self) -> dict[str, list[int]]:
        tiers = list(enumerate(self._reference.tiers))
        by_name: dict[str, list[int]] = {}
        # A recording's or side's name outranks a file's, and a file's outranks a speaker's.
        for names in (lambda tier: [tier.speaker]), (lambda tier: [tier.source.path.stem]), names_for:
            found = defaultdict(list)
            for number, tier in tiers:
                for name in filter(None, names(tier)):
                    found[name.casefold()].append(number)
            by_name |= found
        return by_name

    def tiers_named(self, name: str) -> list[int]:
        return self._tiers_by_name.get(name.casefold(), [])

    def tiers_for(self, tier: Tier) -> list[int]:
        """The reference's tiers for the same channel, or for all the recording if either names no channel."""
        for name in names_for(tier):
            found = self.tiers_named(name)
            if tier.channel and name == tier.recording.casefold() and self._names_channels(found, name):
                continue
            if found:
                return found
        return []

    def tiers_by_default(self, tier: Tier, theirs: TranscriptSet) -> list[int]:
        """All the reference, if each side is one recording and only a file's name sets them apart."""
        ours = self._reference
        if has_utterance_ids(tier) and has_utterance_ids(ours.tiers[0]):
            return []
        if any(name in self.rows_by_id for name in names_for(tier)):
            return []
        unnamed = _is_named_by_file(tier) or all(map(_is_named_by_file, ours.tiers))
        return list(range(len(ours.tiers))) if unnamed and may_be_one_recording(ours, theirs) else []

    def has_only_words_for(self, tier: Tier) -> bool:
        """Whether the reference holds this tier's channel as timed words, with no utterances to name."""
        found = self.tiers_for(tier) if tier.timed and tier.channel else []
        return bool(found) and all(self._reference.tiers[number].one_word_each for number in found)

    def _names_channels(self, numbers: list[int], recording: str) -> bool:
        tiers = [self._reference.tiers[number] for number in numbers]
        return any(tier.channel and tier.recording.casefold() == recording for tier in tiers)

    def known(self, by_id: bool) -> str:
        """What the reference does hold, for a message."""
        tiers = self._reference.tiers
        names = self._reference.ids if by_id else list(dict.fromkeys(filter(None, map(side_name, tiers))))
        return some_of(names or self._reference.ids)
