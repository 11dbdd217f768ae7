"""Any timed document as ISIP's sides: numbered utterances that account for all the time."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from conventions.api import Document, Tier, as_field, format_time
from conventions_plugins.formats._rows import owner_named
from conventions_plugins.formats._word_times import share_time
from conventions_plugins.formats._writing import SILENCE, full_side, one_line, require_times


class _Line(NamedTuple):
    start: int
    end: int
    text: str
    id: str = ""
    """In the document that is being written."""


class WrittenSide(NamedTuple):
    prefix: str
    """Of its ids, and of its files' names."""
    tier: Tier
    lines: Sequence[_Line]
    ids: Sequence[str]

    def transcript(self) -> str:
        return _text(zip(self.ids, self.lines, strict=True))

    def words(self) -> str:
        """The word file; nothing if no word has times."""
        words = self.tier.words
        if words is None:
            return ""
        timed = _lines(words)
        if words.covers_all_time and self.ids is self.tier.ids:
            return _text((word.id, each) for word in timed for each in _one_word_each(word))
        return _text(
            (name, each)
            for name, line in zip(self.ids, self.lines, strict=True)
            for word in _filled(
                [timed[row] for row in words.rows_by_id.get(line.id, ())], line.start, line.end
            )
            for each in _one_word_each(word)
        )


def sides_of(document: Document) -> Iterator[WrittenSide]:
    require_times(document, "isip")
    tiers = list(filter(len, document.tiers))
    on_channel = Counter((tier.recording, tier.channel.upper()) for tier in tiers)
    taken: set[str] = set()
    for tier in tiers:
        lines = _lines(tier)
        prefix = tier.id_prefix or tier.ids[0].rstrip("0123456789")
        if not keeps_ids(tier):
            name = _side_name(tier, alone=on_channel[tier.recording, tier.channel.upper()] == 1)
            prefix = f"{name}-ms98-a-" if _is_call_side(name) else f"{name}-"
            while prefix.lower() in taken:
                prefix += "b-"
            lines = list(_filled(lines, 0, max(tier.ends)))
            yield WrittenSide(prefix, tier, lines, [f"{prefix}{n:04}" for n in range(1, len(lines) + 1)])
        else:
            yield WrittenSide(prefix, tier, lines, tier.ids)
        taken.add(prefix.lower())


def keeps_ids(tier: Tier) -> bool:
    """Whether the ids are ISIP's, even if they came by way of another format."""
    if tier.covers_all_time or not (tier.has_ids and tier.timed):
        return tier.has_ids
    prefix = tier.ids[0].rstrip("0123456789")
    meet = tier.starts[0] == 0 and list(tier.starts[1:]) == list(tier.ends[:-1])
    numbered = list(tier.ids) == [f"{prefix}{number:04}" for number in range(1, len(tier) + 1)]
    return meet and numbered and prefix.endswith("-") and prefix == as_field(prefix)


def _is_call_side(name: str) -> bool:
    return "-" not in name and bool(owner_named(name).side.channel)


def _side_name(tier: Tier, alone: bool) -> str:
    speaker, recording, channel = full_side(tier)
    if alone and _is_call_side(recording + channel.upper()):
        return recording + channel.upper()
    if not tier.speaker:
        return recording
    return speaker if speaker.startswith(recording) else f"{recording}-{speaker}"


def _lines(tier: Tier) -> list[_Line]:
    return list(map(_Line, tier.starts, tier.ends, map(one_line, tier.texts), tier.ids))


def _filled(lines: Iterable[_Line], start: int, end: int) -> Iterator[_Line]:
    """In order, with one silence for each stretch between them."""
    for line in sorted((line for line in lines if line.text), key=lambda line: line.start):
        if line.start > start:
            yield _Line(start, line.start, "")
        yield line
        start = max(start, line.end)
    if start < end:
        yield _Line(start, end, "")


def _one_word_each(line: _Line) -> list[_Line]:
    return [_Line(*each) for each in share_time(line.start, line.end, line.text.split())] or [line]


def _text(lines: Iterable[tuple[str, _Line]]) -> str:
    return "".join(
        [
            f"{name} {format_time(start)} {format_time(end)} {text or SILENCE}\n"
            for name, (start, end, text, _) in lines
        ]
    )
