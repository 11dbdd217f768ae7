"""From a file's rows to its tiers, and the names that a file leaves unsaid."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import chain, groupby
from pathlib import Path
from typing import NamedTuple, TypeVar, overload

from conventions.api import Document, Place, Source, Tier

Cell = TypeVar("Cell")
Key = TypeVar("Key")

_CALL_SIDE = re.compile(r"(.*\d)([AB])", re.IGNORECASE)


class Side(NamedTuple):
    """Whose utterances a tier holds."""

    speaker: str = ""
    recording: str = ""
    channel: str = ""

    @property
    def label(self) -> str:
        """A name with no spaces that tells this side from those of other recordings."""
        # The speaker comes first, which is where sclite and Kaldi look for it in an id.
        if self.speaker.startswith(self.recording):
            return as_field(self.speaker)
        return as_field("-".join(filter(None, (self.speaker, self.recording))))


def side_named(speaker: str) -> Side:
    """`sw2001A` is channel `A` of `sw2001`. Any other speaker has a recording to itself."""
    call = _CALL_SIDE.fullmatch(speaker)
    return Side(speaker, call[1], call[2].upper()) if call else Side(speaker, speaker)


def side_on(recording: str, channel: str) -> Side:
    """The side whose speaker is known only by its channel."""
    joined = recording + channel
    return Side(joined if _CALL_SIDE.fullmatch(joined) else f"{recording}-{channel}", recording, channel)


def speakers_in(ids: Sequence[str]) -> Iterator[str]:
    """As sclite takes them: up to an id's first `-`, or else its first `_`."""
    return (name.partition("-")[0] if "-" in name else name.partition("_")[0] * ("_" in name) for name in ids)


def as_field(name: str) -> str:
    return "_".join(name.split())


def stem_of(path: Path) -> str:
    return as_field(path.with_suffix("").stem if path.suffix.lower() == ".gz" else path.stem)


class NumberedIds(Sequence[str]):
    """Ids for a file that has none. Few are ever asked for, so none is stored."""

    def __init__(self, label: str, numbers: range) -> None:
        # A file may be called `call (2)`, and brackets would end an id in trn.
        label = label.replace("(", "").replace(")", "").replace("%", "%%")
        self._spell, self._numbers = f"{label}-%04d".__mod__, numbers

    def __len__(self) -> int:
        return len(self._numbers)

    def __iter__(self) -> Iterator[str]:
        return map(self._spell, self._numbers)

    @overload
    def __getitem__(self, index: int) -> str: ...
    @overload
    def __getitem__(self, index: slice) -> list[str]: ...
    def __getitem__(self, index: int | slice) -> str | list[str]:
        if isinstance(index, slice):
            return list(map(self._spell, self._numbers[index]))
        return self._spell(self._numbers[index])


class Numbering(dict[str, int]):
    """Counts on where two tiers of a file have one label, so that no id is made twice."""

    def ids(self, label: str, count: int) -> NumberedIds:
        first = self.get(label, 1)
        self[label] = first + count
        return NumberedIds(label, range(first, first + count))


class Rows(NamedTuple):
    """A file's utterances as columns, in the file's order."""

    source: Source
    texts: Sequence[str]
    place: Callable[[int], Place]
    ids: Sequence[str] | None = None
    starts: Sequence[int] = ()
    ends: Sequence[int] = ()
    extras: Mapping[str, Sequence[object]] = {}

    def document(
        self, keys: Iterable[Key], side_of: Callable[[Key], Side], convention: str | None = None
    ) -> Document:
        """A tier for each distinct key. There is a key for each row."""
        runs: dict[Key, list[range]] = {}
        done = 0
        for key, run in groupby(keys):
            start, done = done, done + len(list(run))
            runs.setdefault(key, []).append(range(start, done))
        groups = [each[0] if len(each) == 1 else list(chain.from_iterable(each)) for each in runs.values()]
        numbering, table = Numbering(), self._replace(place=remembering(self.place))
        tiers = [table._tier(rows, side_of(key), numbering) for key, rows in zip(runs, groups, strict=True)]
        interleaved = any(len(each) > 1 for each in runs.values())
        order = _file_order(groups, done) if interleaved else None
        return Document(self.source, tiers, convention=convention, order=order)

    def _tier(self, rows: Sequence[int], side: Side, numbering: Numbering) -> Tier:
        ids = pick(self.ids or (), rows) or numbering.ids(side.label or stem_of(self.source.path), len(rows))
        # Apart from `self`, so that the file's whole columns are freed once the tiers have their parts.
        place = self.place
        return Tier(
            self.source,
            pick(self.texts, rows),
            ids,
            lambda index: place(rows[index]),
            starts=pick(self.starts, rows),
            ends=pick(self.ends, rows),
            speaker=side.speaker,
            recording=side.recording,
            channel=side.channel,
            has_ids=self.ids is not None,
            extras={name: pick(column, rows) for name, column in self.extras.items()},
        )


def remembering(place: Callable[[int], Place]) -> Callable[[int], Place]:
    """Placing an utterance reads all of it, which a long one must not pay for each of its findings."""
    return lru_cache(maxsize=2)(place)


def pick(column: Sequence[Cell], rows: Sequence[int]) -> Sequence[Cell]:
    """Some rows of a column. A column that the file lacks stays empty."""
    if isinstance(rows, range):
        return column[rows.start : rows.stop]
    return list(map(column.__getitem__, rows)) if column else ()


def _file_order(groups: Sequence[Sequence[int]], count: int) -> list[tuple[int, int]]:
    order = [(0, 0)] * count
    for tier, rows in enumerate(groups):
        for index, row in enumerate(rows):
            order[row] = tier, index
    return order
