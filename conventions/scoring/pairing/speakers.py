"""Matching a transcriber's speakers in one recording with the reference's, and noticing a swap."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import pairwise, product
from typing import NamedTuple

from conventions.scoring.inputs.encoding import Encoded
from conventions.scoring.inputs.transcript_set import speaker_name

# By how much the share of bigrams in common must speak against the labels.
_LABEL_WEIGHT = 0.25
# Of the trigrams that two transcripts share: how many may be under different speakers by chance.
_STRAY_SHARE, _FEWEST_STRAYS = 0.1, 10


class SpeakerMatch(NamedTuple):
    """The numbers of one speaker's tiers, in the reference and in the other transcript."""

    reference: list[int]
    other: list[int]
    swapped: bool = False
    pooled: bool = False
    """The two divide the speech among different speakers, so these are all the recording's tiers."""


class _Speaker(NamedTuple):
    tiers: list[int]
    names: set[str]
    words: list[int]
    bigrams: Counter[tuple[int, int]]

    @property
    def trigrams(self) -> Counter[tuple[int, int, int]]:
        return Counter(zip(self.words, self.words[1:], self.words[2:], strict=False))


def _speakers(encoded: Encoded, numbers: list[int]) -> dict[str, _Speaker]:
    """By label."""
    transcripts, labelled, speakers = encoded.transcripts, defaultdict(list), {}
    for number in numbers:
        tier = transcripts.tiers[number]
        labelled[(tier.channel or tier.speaker or tier.name).casefold()].append(number)
    for label, tiers in labelled.items():
        name = speaker_name(transcripts.tiers[tiers[0]]).casefold()
        words = encoded.plain(encoded.words.take(transcripts.rows(tiers))).values.tolist()
        speakers[label] = _Speaker(tiers, {label, name}, words, Counter(pairwise(words)))
    return speakers


def match_speakers(
    reference: Encoded, other: Encoded, reference_tiers: list[int], other_tiers: list[int]
) -> list[SpeakerMatch]:
    """Matches by words as well as by labels. Speakers who have no counterpart are left out."""
    speakers, others = _speakers(reference, reference_tiers), _speakers(other, other_tiers)
    if list(speakers) == [""] or list(others) == [""]:
        return [SpeakerMatch(reference_tiers, other_tiers)]

    def likeness(label: str, other_label: str) -> float:
        one, another = speakers[label].bigrams, others[other_label].bigrams
        shared = 2 * (one & another).total() / (one.total() + another.total() + 1)
        return shared + _LABEL_WEIGHT * (other_label in speakers[label].names)

    matches: list[SpeakerMatch] = []
    paired: list[tuple[_Speaker, _Speaker]] = []
    names, other_labels = {name for each in speakers.values() for name in each.names}, set(others)
    for unlikeness, label, other_label in sorted(
        (-likeness(*pair), *pair) for pair in product(speakers, others)
    ):
        if label in speakers and other_label in others:
            # Labels from different schemes, such as `A` and `1`, cannot contradict each other.
            one_scheme = other_label in names or label in other_labels or {label, other_label} == {"a", "b"}
            swapped = one_scheme and other_label not in speakers[label].names
            if not swapped or -unlikeness > _LABEL_WEIGHT or any(match.swapped for match in matches):
                paired.append(pair := (speakers.pop(label), others.pop(other_label)))
                matches.append(SpeakerMatch(pair[0].tiers, pair[1].tiers, swapped))
    if (speakers or others) and _are_divided_otherwise(paired, speakers.values(), others.values()):
        return [SpeakerMatch(reference_tiers, other_tiers, pooled=True)]
    return sorted(matches)


def _are_divided_otherwise(
    paired: list[tuple[_Speaker, _Speaker]], spare: Iterable[_Speaker], other_spare: Iterable[_Speaker]
) -> bool:
    """Whether much of the speech that both have is outside the pairs, as when one labels it all `1`."""
    pairs = [(one.trigrams, another.trigrams) for one, another in paired]
    ours, theirs = Counter[tuple[int, int, int]](), Counter[tuple[int, int, int]]()
    for one, another in pairs:
        ours.update(one)
        theirs.update(another)
    for whole, speakers in (ours, spare), (theirs, other_spare):
        for speaker in speakers:
            whole.update(speaker.trigrams)
    shared = (ours & theirs).total()
    strays = shared - sum((one & another).total() for one, another in pairs)
    return strays >= max(_FEWEST_STRAYS, _STRAY_SHARE * shared)
