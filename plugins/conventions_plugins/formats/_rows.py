"""From a file's rows to its tiers, and the names that a file leaves unsaid."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import chain, groupby
from typing import Any, NamedTuple, TypeVar

from conventions.api import Document, Place, Recording, Side, Source, Tier
from conventions.model.identity import audio_channels, split_side
from conventions.model.source import as_field
from conventions.model.tier import Media, pick

Key = TypeVar("Key")


class Owner(NamedTuple):
    """Whose utterances a tier holds, and where they can be heard."""

    speaker: str
    side: Side
    media: Media | None = None


@lru_cache(maxsize=16)
def owner_named(speaker: str) -> Owner:
    """`sw2001A` is channel `A` of `sw2001`. Any other speaker has a recording to itself."""
    call, channel = split_side(speaker)
    # `Speaker_A` is a person.
    if len(channel) == 1 and speaker == call + channel:
        return Owner(speaker, Side.on(Recording(call), channel.upper()))
    return Owner(speaker, Side(Recording(speaker)))


def owner_on(recording: Recording, channel: str) -> Owner:
    """For a speaker who is known only by the channel."""
    side = Side(recording, channel)
    return Owner(side.name, side)


def with_audio_channels(owners: list[Owner]) -> Iterator[Owner]:
    """Which audio channel `1` is depends on whether its recording also has a `0`."""
    labels = defaultdict(set)
    for side in (owner.side for owner in owners if owner.side.channel):
        labels[side.recording].add(side.channel)
    indexes = {recording: audio_channels(channels) for recording, channels in labels.items()}
    for owner in owners:
        recording, channel, known = owner.side
        is_open = channel and known is None
        yield owner._replace(side=Side(recording, channel, indexes[recording][channel])) if is_open else owner


class _NumberedIds(Sequence[str]):
    """Ids for a file that has none. Few are ever asked for, so none is stored."""

    def __init__(self, label: str, numbers: range) -> None:
        # A file may be called `call (2)`, and brackets would end an id in trn.
        self._label, self._numbers = label.replace("(", "").replace(")", ""), numbers

    def __len__(self) -> int:
        return len(self._numbers)

    def __iter__(self) -> Iterator[str]:
        return map(f"{self._label.replace('%', '%%')}-%04d".__mod__, self._numbers)

    def __getitem__(self, index: Any) -> Any:
        found = self._numbers[index]
        return _NumberedIds(self._label, found) if isinstance(found, range) else f"{self._label}-{found:04}"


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
        kind: Callable[..., Tier] = Tier,
    ) -> Document:
        """A tier for each distinct key. There is a key for each row."""
        runs: dict[Key, list[range]] = {}
        done = 0
        for key, run in groupby(keys):
            start, done = done, done + len(list(run))
            runs.setdefault(key, []).append(range(start, done))
        groups = [each[0] if len(each) == 1 else list(chain.from_iterable(each)) for each in runs.values()]
        owners, numbered = with_audio_channels(list(map(owner_of, runs))), Counter[str]()
        tiers = [self.tier(owner, kind, rows, numbered) for owner, rows in zip(owners, groups, strict=True)]
        order = _file_order(groups, done) if any(each[1:] for each in runs.values()) else None
        return Document(self.source, tiers, convention=convention, order=order)

    def by_speaker_in_ids(self, convention: str | None = None) -> Document:
        """As sclite takes speakers: up to an id's first `-`, or else its first `_`."""
        ids = self.ids or ()
        speakers = (id.partition("-")[0] if "-" in id else id.partition("_")[0] * ("_" in id) for id in ids)
        return self.document(speakers, owner_named, convention)

    def tier(
        self,
        owner: Owner,
        kind: Callable[..., Tier],
        rows: Sequence[int] | None = None,
        numbered: Counter[str] | None = None,
    ) -> Tier:
        """Of some rows, or all. `numbered` counts the file's made-up ids, so that none is made twice."""
        texts, place, ids, starts, ends, extras = (self if rows is None else self._only(rows))[1:]
        if ids is None:
            assert numbered is not None, "rows with no ids are numbered across their file"
            label = _label(owner) or self.source.name
            numbered[label] += len(texts)
            ids = _NumberedIds(label, range(numbered[label] - len(texts) + 1, numbered[label] + 1))
        return kind(
            self.source,
            texts,
            ids,
            place,
            starts=starts,
            ends=ends,
            speaker=owner.speaker,
            side=owner.side,
            has_ids=self.ids is not None,
            media=owner.media,
            extras=extras,
        )

    def _only(self, rows: Sequence[int]) -> tuple[Any, ...]:
        # Apart from `self`, so that the file's whole columns are freed once the tiers have their parts.
        source, texts, place, ids, starts, ends, extras = self
        extras = extras and {name: pick(column, rows) for name, column in extras.items()}
        times = pick(starts, rows), pick(ends, rows)
        return (
            source,
            pick(texts, rows),
            lambda row: place(rows[row]),
            ids and pick(ids, rows),
            *times,
            extras,
        )


def _label(owner: Owner) -> str:
    """The speaker comes first, which is where sclite and Kaldi look for it in an id."""
    speaker, recording = owner.speaker, owner.side.recording.name
    return as_field(
        speaker if speaker.startswith(recording) else "-".join(filter(None, (speaker, recording)))
    )


def _file_order(groups: Sequence[Sequence[int]], count: int) -> list[tuple[int, int]]:
    order = [(0, 0)] * count
    for tier, rows in enumerate(groups):
        for index, row in enumerate(rows):
            order[row] = tier, index
    return order
