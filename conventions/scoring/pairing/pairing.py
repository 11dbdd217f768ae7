"""Which words of a hypothesis are scored against which rows of the reference."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from conventions.model.tier import Tier
from conventions.scoring.align.ragged import Bools, Ints, Ragged, bounds_of
from conventions.scoring.inputs.encoding import Encoded
from conventions.scoring.inputs.timing import assign_words
from conventions.scoring.inputs.transcript_set import TranscriptSet, side_name
from conventions.scoring.pairing.index import (
    ReferenceIndex,
    folded,
    has_utterance_ids,
    names_for,
    overlap_warnings,
    refuse_repeated_ids,
    refuse_repeated_sides,
)
from conventions.scoring.pairing.pieces import Pieces
from conventions.support.errors import ContentError


class Pairs(NamedTuple):
    """For each utterance to be scored: its rows of the reference and its pieces of the hypothesis."""

    rows: Ragged
    pieces: Ragged
    present: Bools
    blocks: Ints
    """Bounds of the runs of utterances that are aligned as one, since nothing divides their hypothesis."""


def _has_segments(tier: Tier) -> bool:
    return tier.timed and not tier.one_word_each


class Pairing:
    """Each part of the hypothesis claims rows of the reference: by time, by id, or whole by its name."""

    def __init__(self, reference: Encoded, hypothesis: TranscriptSet, pieces: Pieces) -> None:
        self._ours, self._theirs, self._pieces = reference.side, hypothesis, pieces
        self._ignored = reference.ignored
        self.notes: list[str] = []
        size = len(self._ours)
        # For each row of the reference: the first row of its block, its rank there, and whether the
        # block is a single utterance.
        self._block, self._rank, self._merged = np.arange(size), np.zeros(size, np.intp), np.zeros(size, bool)
        self._present = np.zeros(size, bool)
        # For each piece of the hypothesis: its row of the reference, and its rank among that row's.
        self._target, self._turn = np.zeros((2, len(pieces.words)), np.int32)
        for number, tier in enumerate(self._ours.tiers):
            if len(tier) and (tier.one_word_each or not (tier.has_ids or tier.timed)):
                self._join(self._ours.rows([number]), merged=True)

    def claim_all(self, directory: ReferenceIndex) -> None:
        theirs = self._theirs
        refuse_repeated_sides(theirs)
        by_time, whole, by_id = defaultdict(list), defaultdict(list), set()
        timed = any(map(_has_segments, self._ours.tiers))
        for number, tier in enumerate(theirs.tiers):
            found = []
            if tier.timed and timed:
                found = directory.tiers_for(tier) or directory.tiers_by_default(tier, theirs)
            if found and all(_has_segments(self._ours.tiers[each]) for each in found):
                by_time[tuple(found)].append(number)
            elif has_utterance_ids(tier) and not directory.has_only_words_for(tier):
                by_id.add(tier)
            elif (rows := self._rows_named(tier, directory)) is not None:
                whole[tuple(rows.tolist())].append(number)

        if by_time or (by_id and theirs.ids != self._ours.ids):
            refuse_repeated_ids(theirs)
        if by_id:
            self._claim_by_id(np.flatnonzero(theirs.where(by_id.__contains__)), directory)
        for tiers, numbers in by_time.items():
            self._claim_by_time(self._ours.rows(tiers), numbers)
        for named, numbers in whole.items():
            self.claim(np.array(named), theirs.rows(numbers), merged=True)

    def claim(self, rows: Ints, theirs: Ints, merged: bool) -> None:
        """Align all of `theirs` with all of `rows`, as one utterance if `merged`."""
        self._mark_present(rows, theirs)
        self._join(rows, merged)
        scored = rows[~self._ignored[rows]]
        self._place(self._pieces.of(theirs), scored[:1] if len(scored) else rows[:1])
        if 0 < len(scored) < len(rows) and merged:
            self.notes.append(
                f"{self._ours.place(rows[0])}: words heard in ignored segments count as insertions"
            )

    def cover_tiers(self) -> list[int]:
        """Count as present every row of each tier that has been claimed in part, and list those tiers."""
        tiers = np.unique(self._ours.tier_of[self._present])
        self._present |= np.isin(self._ours.tier_of, tiers)
        return list(map(int, tiers))

    def _mark_present(self, rows: Ints, theirs: Ints) -> None:
        if len(theirs) and (again := rows[self._present[rows]]).size:
            first = self._ours[again[0]].id
            raise ContentError(f"{self._theirs.place(theirs[0])}: `{first}` already has a hypothesis")
        self._present[rows] = True

    def _join(self, rows: Ints, merged: bool) -> None:
        self._block[rows], self._rank[rows], self._merged[rows] = rows.min(), np.arange(len(rows)), merged

    def _place(self, pieces: Ints, rows: Ints) -> None:
        self._target[pieces], self._turn[pieces] = rows, np.arange(len(pieces))

    def _claim_by_id(self, theirs: Ints, directory: ReferenceIndex) -> None:
        ids, targets = self._theirs.ids, theirs
        if ids != self._ours.ids:
            keys, rows_by_id = folded(ids), directory.rows_by_id
            targets = np.array([rows_by_id.get(keys[row], -1) for row in theirs.tolist()], np.intp)
        known = targets >= 0
        self._present[targets[known]] = True
        self._target[self._pieces.of(theirs[known])] = targets[known]
        unknown = [row for row in theirs[~known].tolist() if not directory.tiers_named(ids[row])]
        if unknown:
            others = f" ({len(unknown):,} of its ids are not)" if len(unknown) > 1 else ""
            raise ContentError(
                f"{self._theirs.place(unknown[0])}: the id `{ids[unknown[0]]}` is not in the reference"
                f"{others}; the reference has {directory.known(by_id=True)}"
            )
        for row in theirs[~known]:
            self.claim(self._ours.rows(directory.tiers_named(ids[row])), np.array([row]), merged=True)

    def _claim_by_time(self, rows: Ints, tiers: list[int]) -> None:
        theirs = self._theirs.rows(tiers)
        pieces = self._pieces.of(theirs)
        segmented = any(_has_segments(self._theirs.tiers[number]) for number in tiers)
        if (
            segmented
            and len(pieces) == len(theirs)
            and (same := self._same_segments(rows, theirs)) is not None
        ):
            self._mark_present(same, theirs)
            self._place(pieces, same)
            return
        self._mark_present(rows, theirs)
        self._place(pieces, rows[assign_words(self._ours.ends[rows], self._pieces.midpoints[pieces])])
        if segmented:
            # Nothing says when each word was spoken, so the alignment must divide them.
            self._join(rows, merged=False)
        if not self.notes:
            self.notes += overlap_warnings(self._ours, rows)

    def _same_segments(self, rows: Ints, theirs: Ints) -> Ints | None:
        """The reference's segment for each of the hypothesis's, if each has one with just its times."""
        unclaimed = defaultdict(list)
        for row in reversed(rows.tolist()):
            unclaimed[self._ours.starts.item(row), self._ours.ends.item(row)].append(row)
        same = []
        for row in theirs.tolist():
            if not (candidates := unclaimed[self._theirs.starts.item(row), self._theirs.ends.item(row)]):
                return None
            if len(candidates) > 1:
                speaker = self._theirs[row].tier.speaker.casefold()
                candidates.sort(key=lambda each: self._ours[each].tier.speaker.casefold() == speaker)
            same.append(candidates.pop())
        return np.array(same)

    def _rows_named(self, tier: Tier, directory: ReferenceIndex) -> Ints | None:
        """The utterance, side or recording that a tier with no ids is named after."""
        ours, stem = self._ours, tier.source.path.name.partition(".")[0]
        if tiers := directory.tiers_for(tier) if tier.channel else []:
            return ours.rows(tiers)
        for name in names_for(tier) if tier.channel else [*names_for(tier), stem.casefold()]:
            if name in directory.rows_by_id:
                return np.array([directory.rows_by_id[name]])
            if not tier.channel and (tiers := directory.tiers_named(name)):
                return ours.rows(tiers)
        if tiers := directory.tiers_by_default(tier, self._theirs):
            return ours.rows(tiers)
        if not len(tier):
            return None
        raise ContentError(
            f"{tier.source.path}: the reference has nothing called `{side_name(tier)}`;"
            f" it has {directory.known(by_id=False)}"
        )

    def _in_present_blocks(self) -> Bools:
        present = np.zeros(len(self._ours), bool)
        present[self._block[self._present]] = True
        return present[self._block]

    def absent(self) -> int:
        """How many of the reference's rows the other side lacks."""
        return int((~self._ignored & ~self._in_present_blocks()).sum())

    def pairs(self, only_present: bool) -> Pairs:
        present = self._in_present_blocks()
        rows: Ints = np.flatnonzero(~self._ignored & (present | (not only_present)))
        rows = _sorted(rows, self._block[rows], self._rank[rows])
        opens_block = np.diff(self._block[rows], prepend=-1) != 0
        opens = opens_block | ~self._merged[rows]
        firsts = np.flatnonzero(opens)

        place, utterance = np.full((2, len(self._ours)), -1, np.int32)
        place[rows], utterance[rows] = np.arange(len(rows)), np.cumsum(opens) - 1
        pieces: Ints = np.flatnonzero(place[self._target] >= 0)
        pieces = _sorted(pieces, place[self._target[pieces]], self._turn[pieces])
        return Pairs(
            Ragged(rows, np.append(firsts, [len(rows)])),
            Ragged(pieces, bounds_of(np.bincount(utterance[self._target[pieces]], minlength=len(firsts)))),
            present[rows[firsts]],
            np.append(np.flatnonzero(opens_block[firsts]), [len(firsts)]),
        )


def _sorted(values: Ints, key: Ints, then: Ints) -> Ints:
    in_order = (key[1:] > key[:-1]) | ((key[1:] == key[:-1]) & (then[1:] >= then[:-1]))
    return values if in_order.all() else values[np.lexsort((then, key))]
