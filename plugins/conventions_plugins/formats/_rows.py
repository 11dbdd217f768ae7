"""From a file's rows to its tiers, and the names that a file leaves unsaid."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import chain, groupby
from typing import NamedTuple, TypeVar, overload

from conventions.api import (
    Document,
    Media,
    Place,
    Recording,
    Side,
    Source,
    Tier,
    as_field,
    audio_channels,
    pick,
    split_side,
)

Key = TypeVar("Key")


class Owner(NamedTuple):
    """Whose utterances a tier holds, and where they can be heard."""

    speaker: str
    side: Side
    media: Media | None = None

    @property
    def label(self) -> str:
        """A name with no spaces that tells this speaker from those of other recordings."""
        # The speaker comes first, which is where sclite and Kaldi look for it in an id.
        if self.speaker.startswith(self.side.recording.name):
            return as_field(self.speaker)
        return as_field("-".join(filter(None, (self.speaker, self.side.recording.name))))


def owner_named(speaker: str) -> Owner:
    """`sw2001A` is channel `A` of `sw2001`. Any other speaker has a recording to itself."""
    call, channel = split_side(speaker)
    # `Speaker_A` is a person.
    if len(channel) == 1 and speaker == call + channel:
        return Owner(speaker, Side.on(Recording(call), channel.upper()))
    return Owner(speaker, Side(Recording(speaker)))


def owner_on(recording: Recording, channel: str) -> Owner:
    """For a speaker who is known only by the channel."""
    side = Side.on(recording, channel)
    return Owner(side.name, side)


def speakers_in(ids: Sequence[str]) -> Iterator[str]:
    """As sclite takes them: up to an id's first `-`, or else its first `_`."""
    return (name.partition("-")[0] if "-" in name else name.partition("_")[0] * ("_" in name) for name in ids)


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
        self,
        keys: Iterable[Key],
        owner_of: Callable[[Key], Owner],
        convention: str | None = None,
        kind: type[Tier] = Tier,
    ) -> Document:
        """A tier for each distinct key. There is a key for each row."""
        runs: dict[Key, list[range]] = {}
        done = 0
        for key, run in groupby(keys):
            start, done = done, done + len(list(run))
            runs.setdefault(key, []).append(range(start, done))
        groups = [each[0] if len(each) == 1 else list(chain.from_iterable(each)) for each in runs.values()]
        numbering, table = Numbering(), self._replace(place=remembering(self.place))
        owners = _with_audio_channels(list(map(owner_of, runs)))
        tiers = [table._tier(kind, *each, numbering) for each in zip(groups, owners, strict=True)]
        interleaved = any(len(each) > 1 for each in runs.values())
        order = _file_order(groups, done) if interleaved else None
        return Document(self.source, tiers, convention=convention, order=order)

    def _tier(self, kind: type[Tier], rows: Sequence[int], owner: Owner, numbering: Numbering) -> Tier:
        ids = pick(self.ids or (), rows) or numbering.ids(owner.label or self.source.name, len(rows))
        # Apart from `self`, so that the file's whole columns are freed once the tiers have their parts.
        place = self.place
        return kind(
            self.source,
            pick(self.texts, rows),
            ids,
            lambda index: place(rows[index]),
            starts=pick(self.starts, rows),
            ends=pick(self.ends, rows),
            speaker=owner.speaker,
            side=owner.side,
            has_ids=self.ids is not None,
            media=owner.media,
            extras={name: pick(column, rows) for name, column in self.extras.items()},
        )


def _with_audio_channels(owners: list[Owner]) -> Iterator[Owner]:
    """Which audio channel `1` is depends on whether its recording also has a `0`."""
    labels: dict[Recording, set[str]] = {}
    for _, side, _ in owners:
        labels.setdefault(side.recording, set()).add(side.channel)
    for owner in owners:
        recording, channel, _ = owner.side
        if len(labels[recording]) > 1:
            owner = owner._replace(side=Side(recording, channel, audio_channels(labels[recording])[channel]))
        yield owner


def remembering(place: Callable[[int], Place]) -> Callable[[int], Place]:
    """Placing an utterance reads all of it, which a long one must not pay for each of its findings."""
    return lru_cache(maxsize=2)(place)


def _file_order(groups: Sequence[Sequence[int]], count: int) -> list[tuple[int, int]]:
    order = [(0, 0)] * count
    for tier, rows in enumerate(groups):
        for index, row in enumerate(rows):
            order[row] = tier, index
    return order
