"""Which words of a hypothesis are scored against which rows of the reference."""

from collections import defaultdict
from collections.abc import Callable

import numpy as np

from conventions.model.tier import Tier, WordTier
from conventions.scoring.align.ragged import Ints, Ragged, bounds_of
from conventions.scoring.inputs.encoding import Encoded
from conventions.scoring.inputs.transcript_set import TranscriptSet, speaker_name
from conventions.scoring.pairing import timing
from conventions.scoring.pairing.index import ReferenceIndex, refuse_repeated_ids, refuse_repeated_speakers
from conventions.scoring.pairing.origins import Origins
from conventions.scoring.pairing.overlap import SharedChannel, overlapping
from conventions.scoring.pairing.speakers import SpeakerMatch, match_speakers
from conventions.scoring.pairing.utterances import Headings, UtterancePairs
from conventions.support.errors import ContentError
from conventions.support.terminal import some_of

_Find = Callable[[Tier, TranscriptSet], list[int]]


class Pairing:
    """Each tier of a hypothesis claims rows of the reference: by its ids, or else by its recording.

    Call `by_channel` or `by_speaker`, then `utterances`. Each raises `ContentError` for what it cannot pair.
    """

    def __init__(
        self, index: ReferenceIndex, reference: Encoded, hypothesis: Encoded, shares_time: bool = False
    ) -> None:
        self._index, self._encoded = index, (reference, hypothesis)
        self._reference, self._hypothesis = reference.transcripts, hypothesis.transcripts
        self._parts, self._ignored = timing.TimedParts(hypothesis, shares_time), reference.ignored
        self.warnings: list[str] = []
        self.shared_channels: list[SharedChannel] = []
        self._unpaired: list[Tier] = []
        # A block is a run of the reference's rows that is aligned as one. For each row: its block, its rank
        # there, whether the block is a single utterance, and whether the hypothesis has the row.
        self._block, self._rank = self._reference.file_order.copy(), np.zeros(len(self._reference), np.intp)
        self._merged, self._present = np.zeros((2, len(self._reference)), bool)
        # For each part of the hypothesis: its row of the reference or -1, and its rank among that row's.
        self._target, self._turn = np.full((2, len(self._parts.words)), -1, np.int32)
        for number, tier in enumerate(self._reference.tiers):
            if len(tier) and (isinstance(tier, WordTier) or not (tier.has_ids or tier.timed)):
                self._join(self._reference.rows([number]), merged=True)

    def by_channel(self) -> None:
        """Pair a recogniser's words by time where both have times, and else with the whole channel."""
        for tiers, numbers in self._claim_utterances(self._index.channel_for, ids_decide=True).items():
            rows, hypothesis_rows = self._reference.rows(tiers), self._hypothesis.rows(numbers)
            claimants = [self._hypothesis.tiers[number] for number in numbers]
            has_segments = all(self._reference.tiers[number].has_timed_utterances for number in tiers)
            if has_segments and all(tier.timed for tier in claimants):
                is_segmented = any(tier.has_timed_utterances for tier in claimants)
                self._claim_by_time(rows, hypothesis_rows, is_segmented)
            else:
                self._claim(rows, hypothesis_rows, merged=True)
                self._note_overlap(rows, has_word_times=False)
        for tier in self._unpaired:
            raise self._index.unknown(tier)

    def by_speaker(self, name: str) -> list[SpeakerMatch]:
        """Pair each speaker of the transcriber `name` whole. One with no counterpart gets a warning."""
        index, reference, hypothesis = self._index, self._reference, self._hypothesis
        # A transcriber who cut the utterances otherwise has ids that the reference lacks.
        ids = (each.casefold() for tier in hypothesis.tiers if tier.has_ids for each in tier.ids)
        ids_decide = all(each in index.rows_by_id or index.tiers_named(each) for each in ids)
        matches = []
        for tiers, numbers in self._claim_utterances(index.recording_for, ids_decide).items():
            matches += (found := match_speakers(*self._encoded, list(tiers), numbers))
            paired = {number for match in found for number in match.other}
            self._unpaired += [hypothesis.tiers[number] for number in numbers if number not in paired]
        if pooled := [reference.tiers[each.reference[0]].recording for each in matches if each.pooled]:
            self.warnings.append(f"compared as a whole, since {name} has other speakers: {some_of(pooled)}")
        for match in matches:
            self._claim(reference.rows(match.reference), hypothesis.rows(match.other), merged=False)
        if not self._present.any():
            raise ContentError(f"{name} has none of the reference's sides, which are {index.known()}")
        # An utterance that a transcriber skipped counts, if its speaker is there.
        self._present |= np.isin(reference.tier_of, reference.tier_of[self._present])
        absent = [reference.tiers[number] for number in sorted(set(reference.tier_of[~self._present]))]
        for problem, speakers in (
            (f"the reference lacks {name}'s", list(map(speaker_name, self._unpaired))),
            (f"{name} lacks the reference's", list(map(speaker_name, absent))),
        ):
            if speakers:
                self.warnings.append(f"not compared, since {problem} {some_of(speakers)}")
        return matches

    def _claim_utterances(self, find: _Find, ids_decide: bool) -> dict[tuple[int, ...], list[int]]:
        """Pair the tiers that name utterances. Returns the others, under the tiers that `find` gives them."""
        reference, hypothesis = self._reference, self._hypothesis
        is_timed = any(tier.timed for tier in reference.tiers)
        groups, by_id = defaultdict(list), set()
        for number, tier in enumerate(hypothesis.tiers):
            ids_come_first = tier.has_ids and ids_decide and not (tier.timed and is_timed)
            if not ids_come_first and (found := find(tier, hypothesis)):
                groups[tuple(found)].append(number)
            elif tier.has_ids and (ids_decide or not tier.recording):
                by_id.add(tier)
            elif (row := self._index.row_for(tier)) is not None:
                self._claim(np.array([row]), hypothesis.rows([number]), merged=True)
            elif len(tier):
                self._unpaired.append(tier)
        if not by_id or hypothesis.ids != reference.ids:
            refuse_repeated_ids(hypothesis)
        if by_id:
            self._claim_by_id(np.flatnonzero(hypothesis.where(by_id.__contains__)))
        for numbers in (each for each in groups.values() if len(each) > 1):
            refuse_repeated_speakers(filter(len, map(hypothesis.tiers.__getitem__, numbers)))
        return groups

    def _claim_by_id(self, hypothesis_rows: Ints) -> None:
        index, ids, rows = self._index, self._hypothesis.ids, hypothesis_rows
        if ids != self._reference.ids:
            rows = np.array([index.rows_by_id.get(ids[row].casefold(), -1) for row in rows.tolist()], np.intp)
        known = rows >= 0
        self._present[rows[known]] = True
        self._target[self._parts.of(hypothesis_rows[known])] = rows[known]
        if unknown := [row for row in hypothesis_rows[~known].tolist() if not index.tiers_named(ids[row])]:
            others = f" ({len(unknown):,} of its ids are not)" if len(unknown) > 1 else ""
            raise ContentError(
                f"{self._hypothesis[unknown[0]].where}: the id `{ids[unknown[0]]}` is not in the reference"
                f"{others}; the reference has {some_of(self._reference.ids)}"
            )
        for row in hypothesis_rows[~known]:
            tiers = index.of_one_recording(index.tiers_named(ids[row]), self._hypothesis[row].tier)
            self._claim(whole := self._reference.rows(tiers), np.array([row]), merged=True)
            self._note_overlap(whole, has_word_times=False)

    def _claim_by_time(self, rows: Ints, hypothesis_rows: Ints, is_segmented: bool) -> None:
        parts = self._parts.of(hypothesis_rows)
        if is_segmented and len(parts) == len(hypothesis_rows):
            same = timing.same_segments(self._reference, rows, self._hypothesis, hypothesis_rows)
            if same is not None:
                self._mark_present(same, hypothesis_rows)
                self._place(parts, same)
                return
        if is_segmented:
            # Nothing says when each word was spoken, so the alignment must divide them.
            self._claim(rows, hypothesis_rows, merged=False)
        else:
            self._mark_present(rows, hypothesis_rows)
        segments = timing.assign_words(self._reference.ends[rows], self._parts.midpoints[parts])
        self._place(parts, rows[segments])
        self._note_overlap(rows, has_word_times=not is_segmented)

    def _note_overlap(self, rows: Ints, has_word_times: bool) -> None:
        tiers = self._reference.tiers
        if (
            overlapping(self._reference, rows).any()
            and tiers[self._reference.tier_of[rows[0]]].has_timed_utterances
        ):
            self.shared_channels.append(SharedChannel(rows, has_word_times))

    def _claim(self, rows: Ints, hypothesis_rows: Ints, merged: bool) -> None:
        """Align all of `hypothesis_rows` with all of `rows`, as one utterance if `merged`."""
        for encoded, each in zip(self._encoded, (rows, hypothesis_rows), strict=True):
            timing.refuse_simultaneous(encoded, each)
        self._mark_present(rows, hypothesis_rows)
        self._join(rows, merged)
        scored = rows[~self._ignored[rows]]
        self._place(self._parts.of(hypothesis_rows), scored[:1] if len(scored) else rows[:1])
        if 0 < len(scored) < len(rows) and merged:
            where = self._reference[rows[0]].where
            self.warnings.append(f"{where}: words heard in ignored segments count as insertions")

    def _mark_present(self, rows: Ints, hypothesis_rows: Ints) -> None:
        if len(hypothesis_rows) and (again := rows[self._present[rows]]).size:
            where = self._hypothesis[hypothesis_rows[0]].where
            raise ContentError(f"{where}: `{self._reference[again[0]].id}` already has a hypothesis")
        self._present[rows] = True

    def _join(self, rows: Ints, merged: bool) -> None:
        self._block[rows] = self._reference.file_order[rows].min()
        self._rank[rows], self._merged[rows] = np.arange(len(rows)), merged

    def _place(self, parts: Ints, rows: Ints) -> None:
        self._target[parts], self._turn[parts] = rows, np.arange(len(parts))

    def utterances(self, only_present: bool) -> UtterancePairs:
        """The pairs, in the reference's order. With `only_present`, not those that the hypothesis lacks."""
        reference, hypothesis = self._encoded
        present = np.isin(self._block, self._block[self._present], kind="table")
        rows: Ints = np.flatnonzero(~self._ignored & (present | (not only_present)))
        rows = _sorted(rows, self._block[rows], self._rank[rows])
        opens_block = np.diff(self._block[rows], prepend=-1) != 0
        opens = opens_block | ~self._merged[rows]
        firsts = np.flatnonzero(opens)

        # The last entry is for the parts that have no row.
        place, utterance = np.full((2, len(self._reference) + 1), -1, np.int32)
        place[rows], utterance[rows] = np.arange(len(rows)), np.cumsum(opens) - 1
        parts: Ints = np.flatnonzero(place[self._target] >= 0)
        parts = _sorted(parts, place[self._target[parts]], self._turn[parts])
        reference.refuse_faults(rows)
        if hypothesis.faulty.any():
            hypothesis.refuse_faults(self._parts.rows_of(parts))
        sizes = np.bincount(utterance[self._target[parts]], minlength=len(firsts))
        grouped = Ragged(rows, np.append(firsts, [len(rows)]))
        return UtterancePairs(
            Headings(self._reference, grouped),
            reference.words.gathered(grouped),
            self._parts.words.gathered(Ragged(parts, bounds_of(sizes))),
            (Origins(reference, reference.words, rows), Origins(hypothesis, self._parts.words, parts)),
            np.append(np.flatnonzero(opens_block[firsts]), [len(firsts)]),
            present[rows[firsts]],
        )


def _sorted(values: Ints, key: Ints, then: Ints) -> Ints:
    return values[((key.astype(np.int64) << 32) + then).argsort(kind="stable")]
