"""ELAN's annotation files."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import count
from typing import Literal
from urllib.parse import quote

from conventions.extension.format import Files, Format, Holds, Reading, Writer
from conventions.model.document import Document
from conventions.model.source import Edit, Source, Span
from conventions.model.tier import Media, Utterance
from conventions.model.time import format_time
from conventions.support.errors import ContentError
from conventions_plugins.formats._elan import EXACT_TIMES, MILLISECOND, Annotations, milliseconds
from conventions_plugins.formats._tiers import document_of, unused_name, without_overlaps
from conventions_plugins.formats._writing import Interval
from conventions_plugins.formats._xml import escape

_NOT_XML = "[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]"
# The date is fixed so that the same input gives the same file.
_ROOT = (
    '<ANNOTATION_DOCUMENT AUTHOR="" DATE="1970-01-01T00:00:00+00:00" FORMAT="3.0" VERSION="3.0"'
    ' xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"'
    ' xsi:noNamespaceSchemaLocation="http://www.mpi.nl/tools/elan/EAFv3.0.xsd">'
)

# Fixes ask about the file that was read last.
_annotations = lru_cache(maxsize=1)(Annotations)


class _EafWriter(Writer):
    files = Files.PER_RECORDING

    def write(self, document: Document) -> str:
        for each in document:
            if odd := re.search(_NOT_XML, each.text + each.tier.speaker + each.tier.name):
                raise ContentError(f"{each.where}: XML cannot hold the character U+{ord(odd[0]):04X}")
        numbers = count(1)
        lines = _XmlLines((f"ts{number}" for number in count(1)), numbers)
        header = list(dict.fromkeys(line for tier in document.tiers for line in _media_lines(tier.media)))
        names: set[str] = set()
        for tier, name, intervals in without_overlaps(document, "eaf", earliest=0):
            names.add(name := unused_name(name, names))
            intervals = list(_lengthened(intervals))
            lines.add_tier(name, "utterance", tier.speaker, intervals)
            times = {time for each in intervals for time in (each.start, each.end) if time % MILLISECOND}
            if exact := " ".join(format_time(time, 0) for time in sorted(times)):
                header.append(f'<PROPERTY NAME="{EXACT_TIMES}{escape(name)}">{exact}</PROPERTY>')
        header.append(f'<PROPERTY NAME="lastUsedAnnotationId">{next(numbers) - 1}</PROPERTY>')
        body = [
            '<HEADER MEDIA_FILE="" TIME_UNITS="milliseconds">',
            *(f"    {line}" for line in header),
            "</HEADER>",
            "<TIME_ORDER>",
            *(line for _, line in sorted(lines.slots, key=lambda slot: slot[0])),
            "</TIME_ORDER>",
            *lines.tiers,
            _linguistic_type("utterance"),
        ]
        inside = "".join(f"    {line}\n" for line in body)
        return f'<?xml version="1.0" encoding="UTF-8"?>\n{_ROOT}\n{inside}</ANNOTATION_DOCUMENT>\n'


class Eaf(Format):
    name = "eaf"
    patterns = ("*.eaf",)
    holds = Holds.TIMES | Holds.SPEAKERS | Holds.WORD_TIERS | Holds.AUDIO_LINKS
    writer = _EafWriter

    def fits(self, source: Source) -> bool:
        return source.text.startswith("<") and "<ANNOTATION_DOCUMENT" in source.text[:2000]

    def read(self, source: Source, reading: Reading) -> Document:
        annotations = _annotations(source)
        document = document_of(source, list(map(annotations.file_tier, annotations.tiers)), reading)
        for tier in document.tiers:
            tier.media = annotations.media(tier.speaker)
        return document

    def replace_text(self, utterance: Utterance, characters: Span, text: str) -> list[Edit]:
        if "<" in utterance.tier.source.text[slice(*utterance.place.text)]:
            # A comment or a CDATA section, which an edit could cut in two.
            return []
        return super().replace_text(utterance, characters, escape(text))

    def replace_time(self, utterance: Utterance, edge: Literal["start", "end"], time: int) -> list[Edit]:
        tier, place = utterance.tier, utterance.place
        span = place.start if edge == "start" else place.end
        start, end = milliseconds(tier.starts[utterance.index]), milliseconds(tier.ends[utterance.index])
        old, new = start if edge == "start" else end, milliseconds(time)
        if span is None or new == old or (new >= end if edge == "start" else not start < new) or new < 0:
            return []
        if _annotations(tier.source).binds(tier.name, span, old * MILLISECOND, new * MILLISECOND):
            return []
        return [Edit(*span, str(new))]

    def add_tier(self, document: Document, name: str, spans: Sequence[tuple[int, int, str]]) -> list[Edit]:
        source = document.source
        annotations = _annotations(source)
        tree = annotations.tree
        kind = tree.root.find("LINGUISTIC_TYPE")
        if kind is None or not annotations.slots:
            return []
        taken = {value for element in tree.root.iter() for value in element.attrib.values()}
        name = unused_name(name, taken)
        last_used = max((int(each[1:]) for each in taken if re.fullmatch("a[0-9]{1,15}", each)), default=0)
        slots = (f"ts{number}" for number in count(len(annotations.slots) + 1) if f"ts{number}" not in taken)
        rounded = [Interval(*each) for each in spans if milliseconds(each[0]) < milliseconds(each[1])]
        lines = _XmlLines(slots, count(last_used + 1))
        lines.add_tier(name, name, "", rounded)

        def before(offset: int, added: list[str]) -> Edit:
            return Edit(offset, offset, "".join(f"{line}{source.line_end}    " for line in added))

        after_slots = source.text.index("</TIME_ORDER", tree.tag(list(annotations.slots.values())[-1])[1])
        edits = [
            before(after_slots, [line for _, line in lines.slots]),
            before(tree.tag(kind)[0], [*lines.tiers, _linguistic_type(name)]),
        ]
        # ELAN numbers its next annotation from this property.
        for each in tree.root.iterfind("HEADER/PROPERTY[@NAME='lastUsedAnnotationId']"):
            if each.text and rounded:
                edits.append(Edit(*tree.text(each)[0], str(last_used + len(rounded))))
        return edits


class _XmlLines:
    """The XML of new tiers, and of the time slots that they need."""

    def __init__(self, slot_ids: Iterator[str], annotation_numbers: Iterator[int]) -> None:
        self._slot_ids, self._numbers = slot_ids, annotation_numbers
        self.slots: list[tuple[int, str]] = []
        self.tiers: list[str] = []

    def add_tier(self, name: str, kind: str, speaker: str, intervals: Sequence[Interval]) -> None:
        participant = f' PARTICIPANT="{escape(speaker)}"' if speaker else ""
        self.tiers.append(
            f'<TIER LINGUISTIC_TYPE_REF="{escape(kind)}"{participant} TIER_ID="{escape(name)}">'
        )
        for start, end, text, _ in intervals:
            slots = f'TIME_SLOT_REF1="{self._slot(start)}" TIME_SLOT_REF2="{self._slot(end)}"'
            self.tiers += [
                "    <ANNOTATION>",
                f'        <ALIGNABLE_ANNOTATION ANNOTATION_ID="a{next(self._numbers)}" {slots}>',
                f"            <ANNOTATION_VALUE>{escape(text)}</ANNOTATION_VALUE>",
                "        </ALIGNABLE_ANNOTATION>",
                "    </ANNOTATION>",
            ]
        self.tiers.append("</TIER>")

    def _slot(self, time: int) -> str:
        name = next(self._slot_ids)
        self.slots.append((time, f'    <TIME_SLOT TIME_SLOT_ID="{name}" TIME_VALUE="{milliseconds(time)}"/>'))
        return name


def _lengthened(intervals: list[Interval]) -> Iterator[Interval]:
    """ELAN counts in milliseconds, and each annotation needs one of its own."""
    free = 0
    for start, end, text, _ in intervals:
        start = start if milliseconds(start) >= free else free * MILLISECOND
        free = max(milliseconds(end), milliseconds(start) + 1)
        yield Interval(start, end if milliseconds(end) == free else free * MILLISECOND, text)


def _linguistic_type(name: str) -> str:
    return f'<LINGUISTIC_TYPE LINGUISTIC_TYPE_ID="{escape(name)}" TIME_ALIGNABLE="true"/>'


def _media_lines(media: Media | None) -> Iterator[str]:
    if media and media.path:
        kind = "audio/x-wav" if media.path.suffix.lower() == ".wav" else "audio/*"
        origin = f' TIME_ORIGIN="{milliseconds(media.offset)}"' if media.offset else ""
        # A path that starts with `//` names its host.
        path = quote(media.path.absolute().as_posix(), safe="/:")
        url = f"file:{path}" if path.startswith("//") else f"file:///{path.lstrip('/')}"
        yield f'<MEDIA_DESCRIPTOR MEDIA_URL="{url}" MIME_TYPE="{kind}"{origin}/>'
