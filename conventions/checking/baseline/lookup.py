"""The few entries that are worth comparing with a finding, so that no finding is compared with them all."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from functools import cached_property
from itertools import pairwise

from conventions.checking.baseline.entry import Entry
from conventions.checking.baseline.likeness import times_of, words_around

_MOST_COMPARED = 12
_MOST_SECONDS_INDEXED = 60

Keys = Callable[[Entry], Iterable[Hashable]]


class Lookup:
    """The entries for one fault, by their place and by their words."""

    def __init__(self, entries: Mapping[int, Entry], is_free: Callable[[int], object]) -> None:
        """`entries` are by their numbers. One that `is_free` has refused is never offered again."""
        self._entries, self._is_free = entries, is_free
        self._by_place = self._index(_places)

    def near(self, found: Entry) -> list[int]:
        """The free entries at a finding's place. If there are many, those that share its rarest words."""
        numbers = self._first_free(self._by_place, _places(found))
        if len(numbers) == _MOST_COMPARED:
            numbers = self._first_free(self._by_words, _phrases(found)) | numbers
        return sorted(numbers)

    @cached_property
    def _by_words(self) -> dict[Hashable, list[int]]:
        return self._index(_phrases)

    def _index(self, keys: Keys) -> dict[Hashable, list[int]]:
        index = defaultdict(list)
        # Each list is read from its end, where removing is cheap.
        for number, entry in reversed(list(self._entries.items())):
            for key in keys(entry):
                index[key].append(number)
        return index

    def _first_free(self, index: dict[Hashable, list[int]], keys: Iterable[Hashable]) -> set[int]:
        chosen: set[int] = set()
        for numbers in sorted(filter(None, map(index.get, keys)), key=len):
            free = []
            while numbers and len(chosen) < _MOST_COMPARED:
                if self._is_free(number := numbers.pop()):
                    free.append(number)
                    chosen.add(number)
            numbers += reversed(free)
        return chosen


def _places(entry: Entry) -> Iterator[Hashable]:
    if "utterance" in entry or "start" not in entry:
        yield entry.get("utterance")
    if "start" in entry:
        yield times_of(entry)
        first, last = sorted(map(int, times_of(entry)))
        yield from range(first, last + 1)[:_MOST_SECONDS_INDEXED]


def _phrases(entry: Entry) -> Iterable[Hashable]:
    """Each word, and each pair of neighbours."""
    before, after = words_around(entry)
    return dict.fromkeys([*before, *after, *pairwise(["", *before, entry["text"], *after, ""])])
