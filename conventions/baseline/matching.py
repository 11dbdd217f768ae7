"""Which finding each entry stands for. An entry accepts one finding at most; in doubt, it accepts none."""

import re
import unicodedata
from collections.abc import Hashable, Iterator, Sequence
from itertools import islice

from conventions.baseline.entry import Entry

# The quoted words and the figures of a message, but not the digits of an id or a file's name.
_FACT = re.compile(r"`[^`]*`|(?<![\w.-])\d+(?:[.,]\d+)*(?![\w-]|\.\w)")
_LEAST_LIKENESS = 60
_WORDS_OF_A_PHRASE = 4
_NEIGHBOURHOOD_SECONDS = 30
_MOST_CANDIDATES = 200


def match(found: Sequence[Entry], entries: Sequence[Entry]) -> dict[int, int]:
    """For the index of each accepted finding, the index of its entry."""
    waiting: dict[Hashable, list[int]] = {}
    for index in reversed(range(len(entries))):
        waiting.setdefault(_identity(entries[index]), []).append(index)
    matched = {
        index: same.pop() for index, each in enumerate(found) if (same := waiting.get(_identity(each)))
    }

    # The rest may be in utterances that were edited, retimed or renumbered.
    nearby: dict[Hashable, list[int]] = {}
    for index in sorted(index for left in waiting.values() for index in left):
        for place in _places(entries[index], reach=0):
            nearby.setdefault((_fault(entries[index]), place), []).append(index)
    pairs = [
        (-likeness, index, other)
        for index, each in enumerate(found if nearby else ())
        if index not in matched
        for place in _places(each, reach=1)
        for other in islice(nearby.get((_fault(each), place), ()), _MOST_CANDIDATES)
        if (likeness := _likeness(each, entries[other]))
    ]
    used = set(matched.values())
    for _, index, other in sorted(pairs):
        if index not in matched and other not in used:
            matched[index] = other
            used.add(other)
    return matched


def _fault(entry: Entry) -> Hashable:
    # A gap that has grown is a new finding. A reworded message is not, nor are new hints after its `;`.
    claim = unicodedata.normalize("NFC", entry["message"].partition("; ")[0])
    whose = map(entry.get, ("recording", "speaker", "tier"))
    return entry["rule"], entry["text"], *whose, *sorted(_FACT.findall(claim))


def _identity(entry: Entry) -> Hashable:
    return _fault(entry), *map(entry.get, ("utterance", "start", "end", "before", "after"))


def _places(entry: Entry, reach: int) -> Iterator[Hashable]:
    if "start" in entry:
        stretch = int(entry["start"] // _NEIGHBOURHOOD_SECONDS)
        yield from range(stretch - reach, stretch + reach + 1)
    if "utterance" in entry or "start" not in entry:
        yield entry.get("utterance")


def _likeness(found: Entry, entry: Entry) -> float:
    """0 unless both are the same word of the same utterance."""
    from rapidfuzz.distance import LCSseq
    from rapidfuzz.fuzz import ratio

    new, old = (
        [each.get("before", "").split(), [each["text"]], each.get("after", "").split()]
        for each in (found, entry)
    )
    new_words, old_words = ([word for part in parts for word in part] for parts in (new, old))
    # It is the same word only if a shortest diff of the two utterances can pair the two.
    kept = sum(map(LCSseq.similarity, new, old))
    if kept < LCSseq.similarity(new_words, old_words):
        return 0
    if kept == 1 and min(len(new_words), len(old_words)) >= _WORDS_OF_A_PHRASE:
        # All else was retyped, so this word was too.
        return 0
    likeness: float = ratio(" ".join(new_words), " ".join(old_words))
    same_id = found.get("utterance") == entry.get("utterance")
    if "start" in found and "start" in entry:
        same = _at_one_time(found, entry) or (same_id and "utterance" in entry and new == old)
    else:
        same = same_id and ("utterance" in entry or likeness >= _LEAST_LIKENESS)
    return 1 + likeness if same else 0


def _at_one_time(one: Entry, other: Entry) -> bool:
    """Whether they share more than half of the shorter one's time."""
    (start, end), (other_start, other_end) = ((e["start"], e.get("end", e["start"])) for e in (one, other))
    shared = min(end, other_end) - max(start, other_start)
    return (start, end) == (other_start, other_end) or 2 * shared > min(
        end - start, other_end - other_start
    ) > 0
