"""NIST's segment time marks: `recording channel speaker start end <labels> words`."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache

from conventions.api import (
    Document,
    Edit,
    Format,
    Place,
    Reading,
    Recording,
    Side,
    Source,
    Span,
    Utterance,
    format_time,
)
from conventions_plugins.formats._fields import (
    content_lines,
    field_columns,
    field_spans,
    line_span,
    time_column,
)
from conventions_plugins.formats._rows import Owner, Rows
from conventions_plugins.formats._writing import full_side, one_line, require_times, sorted_for_sclite

_LABEL = re.compile(r"<([^\s<>]*)>(?:\s+|$)")
# The fields of all lines at once would take six times the file's size.
_LINES_IN_BLOCK = 1000


class Stm(Format):
    name = "stm"
    patterns = ("*.stm", "stm")
    line_shape = r"\s*(?:\S+\s+){3}\d+\.\d+\s+\d+\.\d+(?:\s|$)"
    example = "sw1001 A sw1001A 0.5 2.25 hello there"
    convention = "nist"
    convention_is_certain = False
    suffix = ".stm"
    holds = ("times", "speakers", "label", "scoring notation")

    def read(self, source: Source, reading: Reading) -> Document:
        numbers, lines = content_lines(source)
        owners, starts, ends, rests = self._columns(source, numbers, lines)
        texts, extras = rests, {}
        if "<" in source.text and any(labels := list(map(_LABEL.match, rests))):
            texts = [
                rest[label.end() :] if label else rest for rest, label in zip(rests, labels, strict=True)
            ]
            extras["label"] = [label[1] if label else "" for label in labels]

        def place(row: int) -> Place:
            *_, start, end, (_, last) = field_spans(source, numbers[row], 5)
            return Place(line_span(source, numbers[row]), (last - len(texts[row]), last), None, start, end)

        rows = Rows(source, texts, place, None, starts, ends, extras)
        document = rows.document(owners, lambda owner: owner, self.convention)
        if len(lines) < len(source.lines) - 1 or not source.text.endswith("\n"):
            document.header = "".join(f"{line}\n" for line in source.lines if line.startswith(";;"))
        return document

    def _columns(
        self, source: Source, numbers: Sequence[int], lines: Sequence[str]
    ) -> tuple[list[Owner], list[int], list[int], list[str]]:
        """Each line's owner, its times, and the rest of it."""
        expected = f"a recording, channel, speaker and two times, as in `{self.example}`"
        owners, starts, ends, rests, owner_of = (
            list[Owner](),
            list[int](),
            list[int](),
            list[str](),
            cache(_owner),
        )
        for first in range(0, len(lines), _LINES_IN_BLOCK):
            block = slice(first, first + _LINES_IN_BLOCK)
            recordings, channels, speakers, *times, rest = field_columns(
                source, numbers[block], [line.split(None, 5) for line in lines[block]], 5, 6, expected
            )
            owners += map(owner_of, speakers, recordings, channels)
            starts += time_column(source, times[0], numbers[block])
            ends += time_column(source, times[1], numbers[block])
            rests += rest
        return owners, starts, ends, rests

    def replace_text(self, utterance: Utterance, characters: Span, text: str) -> list[Edit]:
        old, labels = utterance.text, utterance.tier.extras.get("label")
        is_start = not (labels and labels[utterance.index]) and not old[: characters[0]].strip()
        if is_start and _LABEL.match((text + old[characters[1] :]).lstrip()):
            # With no label before it, a first word such as `<b_aside>` would be taken for one.
            return []
        return super().replace_text(utterance, characters, text)

    def write(self, document: Document) -> str:
        require_times(document, self.name)
        lines = [f"{line}\n" for line in document.header.split("\n") if line.startswith(";;")]
        for tier in document.tiers:
            speaker, recording, channel = full_side(tier)
            labels = list(map(_as_label, tier.extras.get("label", ()))) or [""] * len(tier)
            for start, end, label, text in zip(tier.starts, tier.ends, labels, tier.texts, strict=True):
                # Without a label before it, a first word such as `<b_aside>` would be taken for one.
                if label or text.lstrip().startswith("<"):
                    text = f"<{label or 'O'}> {text}"
                times = f"{format_time(start, 2)} {format_time(end, 2)}"
                lines.append(f"{recording} {channel} {speaker} {times} {one_line(text)}".rstrip() + "\n")
        return "".join(lines)

    def join(self, written: Iterable[str]) -> Iterator[str]:
        lines = [f"{line}\n" for text in written for line in text.split("\n")[:-1]]
        yield "".join(dict.fromkeys(line for line in lines if line.startswith(";;")))
        yield "".join(sorted_for_sclite([line for line in lines if not line.startswith(";;")], 3))


def _owner(speaker: str, recording: str, channel: str) -> Owner:
    return Owner(speaker, Side.on(Recording(recording), channel))


def _as_label(cell: object) -> str:
    """A table's column of this name may hold anything."""
    return "" if cell is None else re.sub(r"[\s<>]+", "_", str(cell).strip("<> "))
