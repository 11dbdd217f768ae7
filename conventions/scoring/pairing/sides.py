"""Matching a transcriber's sides of each recording with the reference's, and noticing a swap."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from conventions.model.tier import Tier
from conventions.scoring.inputs.encoding import Encoded
from conventions.scoring.inputs.transcript_set import speaker_name
from conventions.scoring.pairing.index import ReferenceIndex, may_be_one_recording

# By how much the share of word pairs in common must speak against the labels.
_LABEL_WEIGHT = 0.25


class Match(NamedTuple):
    """The tiers of one side, in the reference and in the other transcript."""

    ours: list[int]
    theirs: list[int]
    swapped: bool = False


def _label(tier: Tier) -> str:
    return (tier.channel or tier.speaker or tier.name).casefold()


def _by_label(encoded: Encoded, numbers: Iterable[int]) -> dict[str, list[int]]:
    sides = defaultdict(list)
    for number in numbers:
        sides[_label(encoded.side.tiers[number])].append(number)
    return sides


def _word_pairs(encoded: Encoded, tiers: list[int]) -> Counter[tuple[int, int]]:
    return Counter(pairwise(encoded.words.take(encoded.side.rows(tiers)).values.tolist()))


def match_sides(reference: Encoded, other: Encoded, directory: ReferenceIndex) -> list[Match]:
    """Sides that have no counterpart are left out."""
    recordings: dict[tuple[int, ...], list[int]] = defaultdict(list)
    ours = reference.side.tiers
    for number, tier in enumerate(other.side.tiers):
        found = (
            directory.tiers_named(tier.recording)
            or directory.tiers_for(tier)
            or directory.tiers_named(tier.speaker)
        )
        if not found and may_be_one_recording(reference.side, other.side):
            found = list(range(len(ours)))
        elif found and (tier.channel or tier.speaker):
            found = directory.tiers_named(ours[found[0]].recording) or found
        if found and len(tier):
            recordings[tuple(found)].append(number)
    return [
        match
        for tiers, theirs in recordings.items()
        for match in _in_recording(reference, other, tiers, theirs)
    ]


def _in_recording(reference: Encoded, other: Encoded, tiers: Iterable[int], others: list[int]) -> list[Match]:
    ours, theirs = _by_label(reference, tiers), _by_label(other, others)
    if list(ours) == [""] or list(theirs) == [""]:
        return [Match(list(tiers), others)]
    our_pairs = {label: _word_pairs(reference, numbers) for label, numbers in ours.items()}
    names = {
        label: {label, speaker_name(reference.side.tiers[numbers[0]]).casefold()}
        for label, numbers in ours.items()
    }
    likeness = []
    for their_label, numbers in theirs.items():
        their_pairs = _word_pairs(other, numbers)
        for label, pairs in our_pairs.items():
            shared = 2 * (pairs & their_pairs).total() / (pairs.total() + their_pairs.total() + 1)
            likeness.append((-shared - _LABEL_WEIGHT * (their_label in names[label]), label, their_label))
    matches: list[Match] = []
    our_labels, their_labels = set().union(*names.values()), set(theirs)
    for unlikeness, label, their_label in sorted(likeness):
        # Labels from different schemes, such as `A` and `1`, cannot contradict each other.
        one_scheme = their_label in our_labels or label in their_labels or {label, their_label} == {"a", "b"}
        swapped = one_scheme and their_label not in names[label]
        believable = not swapped or -unlikeness > _LABEL_WEIGHT or any(match.swapped for match in matches)
        if label in ours and their_label in theirs and believable:
            matches.append(Match(ours.pop(label), theirs.pop(their_label), swapped))
    return sorted(matches)
