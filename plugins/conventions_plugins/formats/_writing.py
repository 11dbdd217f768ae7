"""What the writers share."""

import marshal
import os
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, chain
from typing import Any, NamedTuple

from conventions.api import ContentError, Document, Recording, Side, Tier, Writer
from conventions.model.source import as_field

SILENCE = "[silence]"


class Interval(NamedTuple):
    start: int
    end: int
    text: str = ""
    id: str = ""


def with_pauses(intervals: Iterable[Interval], start: int, end: int) -> Iterator[Interval]:
    """Intervals that are in order, and a blank one for each stretch that they leave between two times."""
    for interval in intervals:
        if interval.start > start:
            yield Interval(start, interval.start)
        yield interval
        start = max(start, interval.end)
    if start < end:
        yield Interval(start, end)


def share_time(start: int, end: int, words: Sequence[str]) -> list[Interval]:
    """For words that nobody has timed apart: they share a stretch by their lengths."""
    letters = list(accumulate(map(len, words), initial=0))
    times = [start + (end - start) * count // max(letters[-1], 1) for count in letters]
    return list(map(Interval, times, times[1:], words))


def one_line(text: str) -> str:
    return " ".join(text.split()) if "\n" in text or "\r" in text else text.strip()


def ids_and_texts(document: Document) -> Iterable[tuple[str, str]]:
    """In the file's order, each fit for a line of fields."""
    if document.order is None:
        ids = list(chain.from_iterable(tier.ids for tier in document.tiers))
        texts = list(chain.from_iterable(tier.texts for tier in document.tiers))
    else:
        ids, texts = [each.id for each in document], [each.text for each in document]
    if len("-".join(["", *ids, ""]).split(None, 1)) > 1:
        ids = list(map(as_field, ids))
    everything = "".join(texts)
    tidy = one_line if "\n" in everything or "\r" in everything else str.strip
    return zip(ids, map(tidy, texts), strict=True)


def audio_of(tier: Tier) -> tuple[str, int]:
    """The tier's audio file, if that is known, and what must be added to its times to find them there."""
    media = tier.media
    return (os.path.abspath(media.file), media.offset) if media and media.file else ("", 0)


def require_times(document: Document, format: str) -> None:
    if not all(tier.timed for tier in document.tiers if len(tier)):
        cause = f"has no times, which the {format} format needs; `text` and `trn` need none"
        raise ContentError(f"{document.path}: {cause}")


def require_lengths(tier: Tier, format: str, earliest: float = 0) -> None:
    for index, (start, end) in enumerate(zip(tier.starts, tier.ends, strict=True)):
        if not earliest <= start < end:
            fault = "starts before 0" if start < end else "does not end after it starts"
            raise ContentError(
                f"{tier[index].where}: the {format} format cannot hold an utterance that {fault}"
            )


def full_side(tier: Tier) -> tuple[str, str, str]:
    """The tier's speaker, recording and channel as fields, with stand-ins for those that it lacks."""
    recording, channel = as_field(tier.recording) or tier.source.name, as_field(tier.channel) or "1"
    return as_field(tier.speaker) or Side(Recording(recording), channel).name, recording, channel


def spooled(items: Iterable[tuple[Any, Any]]) -> Iterator[tuple[Any, list[Any]]]:
    """Each key in order, with its items as they came. A temporary file holds them, to save memory."""
    from tempfile import TemporaryFile

    spans: dict[Any, list[tuple[int, int]]] = {}
    with TemporaryFile() as file:
        for key, item in items:
            spans.setdefault(key, []).append((file.tell(), file.write(marshal.dumps(item))))
        for key in sorted(spans):
            found = []
            for start, size in spans[key]:
                file.seek(start)
                found.append(marshal.loads(file.read(size)))
            yield key, found


class SortedWriter(Writer):
    """For sclite. A part lists, under each (recording, channel), the starts and the texts of its lines."""

    def join(self, parts: Iterable[Any]) -> Iterator[str]:
        for side, items in spooled(chain.from_iterable(parts)):
            starts, lines = ([cell for item in items for cell in item[column]] for column in (0, 1))
            in_order = map(lines.__getitem__, sorted(range(len(lines)), key=starts.__getitem__))
            # The header is under no side, and each input may repeat it.
            yield "".join(in_order if side else dict.fromkeys(lines))
