"""Whether a finding and an entry for the same fault are the same word of the same utterance."""

from rapidfuzz.distance import LCSseq
from rapidfuzz.fuzz import ratio

from conventions.checking.baseline.entry import Entry

# How much of its words an edited utterance must keep. An id or a time vouches for the rest.
_LEAST_SHARE_WITH_A_PLACE = 1 / 4
_LEAST_SHARE_WITH_NO_PLACE = 2 / 3
# An utterance that was only respelt or punctuated keeps its letters, if not its words.
_LEAST_PERCENT_OF_LETTERS = 80
# Round a word that stood alone, or nearly, this many others may come and go.
_MOST_WORDS_ROUND_A_LONE_ONE = 2


def words_around(entry: Entry) -> tuple[list[str], list[str]]:
    """The utterance's words before the fault, and those after it."""
    return entry.get("before", "").split(), entry.get("after", "").split()


def likeness(found: Entry, entry: Entry) -> float:
    """0 unless both are the same word of the same utterance, and else more the less it was edited."""
    (before, after), (old_before, old_after) = words_around(found), words_around(entry)
    if not _at_one_place(found, entry, same_words=(before, after) == (old_before, old_after)):
        return 0
    new, old = [*before, found["text"], *after], [*old_before, entry["text"], *old_after]
    # It is the same word only if a shortest diff of the two utterances can pair the two.
    kept = LCSseq.similarity(before, old_before) + 1 + LCSseq.similarity(after, old_after)
    if kept < LCSseq.similarity(new, old):
        return 0
    share = 2 * kept / (len(new) + len(old))
    letters: float = ratio(" ".join(before + after), " ".join(old_before + old_after), processor=str.lower)
    if "start" not in entry and "utterance" not in entry:
        same = share >= _LEAST_SHARE_WITH_NO_PLACE
    elif kept == 1:
        same = len(new) + len(old) - 2 <= _MOST_WORDS_ROUND_A_LONE_ONE
    else:
        was_split_or_merged = _holds(new, old) or _holds(old, new)
        same = was_split_or_merged or kept >= _LEAST_SHARE_WITH_A_PLACE * max(len(new), len(old))
    return share + letters / 100 if same or letters >= _LEAST_PERCENT_OF_LETTERS else 0


def _holds(whole: list[str], part: list[str]) -> bool:
    return f" {' '.join(part)} " in f" {' '.join(whole)} "


def _at_one_place(found: Entry, entry: Entry, same_words: bool) -> bool:
    same_id = found.get("utterance") == entry.get("utterance")
    if "start" in found and "start" in entry:
        return _at_one_time(found, entry) or (same_id and same_words and "utterance" in entry)
    return same_id


def times_of(entry: Entry) -> tuple[float, float]:
    """The start and end of an entry that has a start."""
    return entry["start"], entry.get("end", entry["start"])


def _at_one_time(one: Entry, other: Entry) -> bool:
    """Whether they share more than half of the shorter one's time."""
    (start, end), (other_start, other_end) = times_of(one), times_of(other)
    shared, shorter = min(end, other_end) - max(start, other_start), min(end - start, other_end - other_start)
    return (start, end) == (other_start, other_end) or 2 * shared > shorter > 0
