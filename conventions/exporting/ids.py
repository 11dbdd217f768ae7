"""Finding an id that is used twice, without keeping every id of a large corpus."""

import re
import sys
from collections.abc import Mapping
from itertools import chain

from conventions.model.document import Document
from conventions.support.errors import ContentError

IdSeries = Mapping[str, str]
"""For each id less its closing number, those numbers, separated by commas."""
# Ids in a row that differ only in their closing number. Each follows a zero byte, which no text holds.
_SERIES = re.compile(r"(\0(?:[0-9]*+[^0-9\0]++)*+)[0-9]*+(?=\0)(?:\1[0-9]*+(?=\0))*+")


def distinct_ids(document: Document, made_up_too: bool) -> IdSeries:
    ids = list(chain.from_iterable(tier.ids for tier in document.tiers if tier.has_ids or made_up_too))
    if len(set(ids)) < len(ids):
        seen: set[str] = set()
        for utterance in document:
            if utterance.id in seen:
                raise ContentError(f"{utterance.where}: the id `{utterance.id}` is used twice")
            seen.add(utterance.id)
    numbers: dict[str, list[str]] = {}
    for run in _SERIES.finditer("\0".join(["", *ids, ""])):
        numbers.setdefault(run[1][1:], []).append(run[0].replace(run[1], ",")[1:])
    return {stem: ",".join(each) for stem, each in numbers.items()}


class UsedIds:
    """The file that each id is in. A series is unpacked only when a second file continues it."""

    def __init__(self) -> None:
        self._packed: dict[str, tuple[str, str]] = {}
        self._unpacked: dict[str, dict[str, str]] = {}

    def add(self, series: IdSeries, path: str) -> None:
        """Raises a `ContentError` if another file has one of the ids."""
        for stem, numbers in series.items():
            if stem in self._packed:
                earlier, file = self._packed.pop(stem)
                self._unpacked[stem] = dict.fromkeys(earlier.split(","), file)
            if (files := self._unpacked.get(stem)) is None:
                # Files of the same length count alike, and so share one string.
                self._packed[stem] = sys.intern(numbers), path
                continue
            for number in numbers.split(","):
                if number in files:
                    raise ContentError(f"{path}: the id `{stem}{number}` is also in {files[number]}")
                files[number] = path
