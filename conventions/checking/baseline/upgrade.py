"""Entries that the first release wrote, which hold less than today's."""

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import combinations
from unicodedata import normalize

from conventions.checking.baseline.entry import Entry, is_known_by_words_after, side_in, side_of
from conventions.model.document import Document
from conventions.model.findings import Finding

# A message's quoted words and figures, but not the digits of an id, a file's name or a range's end.
_STATED = re.compile(r"`([^`]*)`|(?<![\w.–-])(-?\d+(?:[.,]\d+)*(?: s\b)?)(?![\w-]|\.\w)")
_MOST_STATED = 8


def with_facts(entries: Iterable[Entry], found: Iterable[Entry]) -> Iterator[Entry]:
    """The entries. One with no facts gets those of a finding, if its own message states them all."""
    known = {(each["rule"], each["text"], *sorted(each["facts"])) for each in found if "facts" in each}
    rules = {rule for rule, *_ in known}
    for entry in entries:
        if "facts" not in entry and entry["rule"] in rules:
            pairs = _STATED.findall(normalize("NFC", entry["message"]))[:_MOST_STATED]
            stated = sorted(word or figure for word, figure in pairs)
            choices = (each for size in range(len(stated), 0, -1) for each in combinations(stated, size))
            facts = next((each for each in choices if (entry["rule"], entry["text"], *each) in known), ())
            entry = entry | {"facts": list(facts)}
        yield entry


def by_missing_keys(
    entries: Mapping[int, Entry], document: Document
) -> dict[frozenset[str], dict[int, Entry]]:
    """The entries, by the keys that they may lack only because that release did not know them.

    It knew no speaker in a word file, and no recording in some tables, so such entries name no tier here.
    """
    groups: dict[frozenset[str], dict[int, Entry]] = {}
    path = next((entry["path"] for entry in entries.values()), "")
    sides = {side_of(path, tier.recording, tier.speaker, tier.name) for tier in document.tiers if path}
    for number, entry in entries.items():
        keys = {"after"} if side_in(entry) in sides else {"after", "recording", "speaker"}
        groups.setdefault(frozenset(keys - entry.keys()), {})[number] = entry
    return groups


def without(keys: frozenset[str], found: Entry, finding: Finding) -> Entry:
    """A finding's entry as that release wrote it. Only for a turn's label did it keep no words after."""
    missing = keys if is_known_by_words_after(finding) else keys - {"after"}
    return {key: value for key, value in found.items() if key not in missing}  # type: ignore[return-value]
