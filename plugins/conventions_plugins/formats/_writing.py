"""What the writers share."""

import os
from collections.abc import Iterable, Iterator, Sequence

from conventions.api import ContentError, Document, Recording, Side, Tier, as_field

SILENCE = "[silence]"


def one_line(text: str) -> str:
    return " ".join(text.split()) if "\n" in text or "\r" in text else text.strip()


def ids_and_texts(document: Document) -> Iterable[tuple[str, str]]:
    """In the file's order, each fit for a line of fields."""
    ids = [name for tier in document.tiers for name in tier.ids]
    texts = [text for tier in document.tiers for text in tier.texts]
    if document.order is not None:
        ids, texts = [each.id for each in document], [each.text for each in document]
    if len(" ".join(ids).split()) != len(ids):
        ids = list(map(as_field, ids))
    everything = "".join(texts)
    return zip(
        ids, map(one_line if "\n" in everything or "\r" in everything else str.strip, texts), strict=True
    )


def audio_of(tier: Tier) -> tuple[str, int]:
    """The tier's audio file, if that is known, and what must be added to its times to find them there."""
    media = tier.media
    return (os.path.abspath(media.path), media.offset) if media and media.path else ("", 0)


def require_times(document: Document, format: str) -> None:
    if not all(tier.timed for tier in document.tiers if len(tier)):
        cause = f"has no times, which the {format} format needs; `text` and `trn` need none"
        raise ContentError(f"{document.path}: {cause}")


def full_side(tier: Tier) -> tuple[str, str, str]:
    """The tier's speaker, recording and channel as fields, with stand-ins for those that it lacks."""
    recording = as_field(tier.recording) or tier.source.name
    channel = as_field(tier.channel) or "1"
    return as_field(tier.speaker) or Side(Recording(recording), channel).name, recording, channel


def sorted_for_sclite(records: Sequence[str], time_field: int) -> Iterator[str]:
    """By recording, channel and start. Records that start together keep their order."""

    def key(record: str) -> tuple[str, str, float]:
        fields = record.split(None, time_field + 1)
        if fields[time_field] == "*":
            # An alternation goes by its first word.
            return key(record.partition("\n")[2])
        return fields[0], fields[1], float(fields[time_field])

    return iter(sorted(records, key=key))
