"""Reading ELAN's annotations, which take their times from time slots or from each other."""

from __future__ import annotations

import os
import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import cached_property
from itertools import chain, groupby
from typing import TYPE_CHECKING
from urllib.parse import unquote

from conventions.model.source import Place, Source, Span
from conventions.model.tier import IntervalTier, Media, Tier
from conventions.model.time import parse_times
from conventions.support.grouping import grouped
from conventions_plugins.formats._links import REMOTE
from conventions_plugins.formats._rows import Rows
from conventions_plugins.formats._tiers import CODES, FileTier
from conventions_plugins.formats._xml import Tree

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

MILLISECOND = 1000
EXACT_TIMES = "conventions-exact-times:"
"""With a tier's name, the header property that holds the times which ELAN's milliseconds round."""
_SLOT_REFERENCES = ("TIME_SLOT_REF1", "TIME_SLOT_REF2")
_Extent = tuple[int, int, str | None, str | None]
"""A start and an end, and the time slots that hold them, if any do."""


def milliseconds(time: int) -> int:
    return (time + MILLISECOND // 2) // MILLISECOND


class Annotations:
    def __init__(self, source: Source) -> None:
        self.tree = Tree(source)
        root = self.tree.root
        if root.tag != "ANNOTATION_DOCUMENT":
            raise self.tree.error(root, "is not an ELAN file, whose root is `ANNOTATION_DOCUMENT`")
        for header in root.iterfind("HEADER"):
            if (units := header.get("TIME_UNITS", "milliseconds")) != "milliseconds":
                raise self.tree.error(header, f"the times are in `{units}`; save the file again in ELAN")
        self.slots = {slot.get("TIME_SLOT_ID"): slot for slot in root.iter("TIME_SLOT")}
        self.times = self._slot_times()
        self.tiers = {tier: [each for holder in tier for each in holder] for tier in root.iterfind("TIER")}
        self._extents: dict[Element, _Extent] = {}
        self._types = {each.get("LINGUISTIC_TYPE_ID"): each for each in root.iterfind("LINGUISTIC_TYPE")}
        self._properties = {each.get("NAME"): each for each in root.iterfind("HEADER/PROPERTY")}
        self._relatives: dict[str, tuple[list[int], list[str | None]]] = {}
        for members in self.tiers.values():
            self._time_unaligned_slots(members)

    def file_tier(self, tier: Element) -> FileTier:
        name = tier.get("TIER_ID", "")
        rows = sorted(((self._extent(each), each) for each in self.tiers[tier]), key=lambda row: row[0][0])
        starts, ends = [extent[0] for extent, _ in rows], [extent[1] for extent, _ in rows]
        if exact := self._exact_times(name):
            starts, ends = ([exact.get(time, time) for time in times] for times in (starts, ends))

        def place(index: int) -> Place:
            (_, _, *slots), annotation = rows[index]
            value, opening = annotation.find("ANNOTATION_VALUE"), self.tree.tag(annotation)
            text, anchors = (opening, ()) if value is None else self.tree.text(value)
            start, end = (
                self.tree.attribute(self.slots[slot], "TIME_VALUE") if slot else None for slot in slots
            )
            return Place((opening[0], text[1]), text, None, start, end, anchors)

        kind = self._types.get(tier.get("LINGUISTIC_TYPE_REF"), tier)
        return FileTier(
            name,
            Rows(self.tree.source, [self._text(each) for _, each in rows], place, None, starts, ends),
            content=CODES if kind.get("CONTROLLED_VOCABULARY_REF") else "",
            type_name=tier.get("LINGUISTIC_TYPE_REF", ""),
            participant=tier.get("PARTICIPANT", ""),
            language=tier.get("LANG_REF", ""),
            parent=tier.get("PARENT_REF", ""),
            # Silence has no annotation, so a blank one was skipped, unless the tier came from Praat.
            kind=IntervalTier if len(starts) > 1 and starts[1:] == ends[:-1] else Tier,
        )

    def _text(self, annotation: Element) -> str:
        for value in annotation:
            if len(value):
                raise self.tree.error(value[0], "an annotation holds a tag; type its `<` as `&lt;`")
        return annotation.findtext("ANNOTATION_VALUE", "")

    @cached_property
    def _by_id(self) -> dict[str | None, Element]:
        return {each.get("ANNOTATION_ID"): each for each in chain.from_iterable(self.tiers.values())}

    def _slot_times(self) -> dict[str | None, int]:
        values = [slot.get("TIME_VALUE", "") for slot in self.slots.values()]
        if all(map(str.isdecimal, values)) and max(map(len, values), default=0) < 13:
            return dict(zip(self.slots, map(MILLISECOND.__mul__, map(int, values)), strict=True))
        aligned = {name: slot for name, slot in self.slots.items() if "TIME_VALUE" in slot.attrib}
        return {name: self._time(slot, "TIME_VALUE") for name, slot in aligned.items()}

    def _time(self, element: Element, attribute: str) -> int:
        value = element.get(attribute, "0").strip()
        if not (value.isascii() and value.removeprefix("-").isdecimal() and len(value) < 13):
            raise self.tree.error(element, f"`{value[:40]}` is not a whole number of milliseconds")
        return int(value) * MILLISECOND

    def _exact_times(self, tier: str) -> dict[int, int]:
        listed = self._properties.get(EXACT_TIMES + tier)
        if listed is None:
            return {}
        try:
            return {
                milliseconds(time) * MILLISECOND: time for time in parse_times((listed.text or "").split())
            }
        except ValueError:
            raise self.tree.error(listed, "this property should hold times in seconds") from None

    def _extent(self, annotation: Element) -> _Extent:
        """An annotation that refers to another takes its time, or an even share of it among siblings."""
        passed: dict[Element, None] = {}
        while annotation.tag != "ALIGNABLE_ANNOTATION" and annotation not in self._extents:
            if annotation in passed:
                raise self.tree.error(annotation, "this annotation's references go round in a circle")
            passed[annotation] = None
            name = annotation.get("ANNOTATION_REF", "")
            if name not in self._by_id:
                raise self.tree.error(annotation, f"this refers to an annotation `{name}` that is not there")
            annotation = self._by_id[name]
        first, last = annotation.get("TIME_SLOT_REF1"), annotation.get("TIME_SLOT_REF2")
        extent = self._extents.get(annotation) or (self.times[first], self.times[last], first, last)
        for child in reversed(passed):
            (start, end, first, last), (rank, size) = extent, self._ranks[child]
            edges = start + (end - start) * rank // size, start + (end - start) * (rank + 1) // size
            slots = first if rank == 0 else None, last if rank == size - 1 else None
            extent = self._extents[child] = (*edges, *slots)
        return extent

    @cached_property
    def _ranks(self) -> dict[Element, tuple[int, int]]:
        """Each annotation's place among its tier's that refer to the same one, and their number."""
        families = (grouped(tier, lambda each: each.get("ANNOTATION_REF")) for tier in self.tiers.values())
        ranks = {}
        for siblings in chain.from_iterable(map(dict.values, families)):
            following = {each.get("PREVIOUS_ANNOTATION"): each for each in reversed(siblings)}
            chained: list[Element] = []
            while (name := chained[-1].get("ANNOTATION_ID") if chained else None) in following:
                chained.append(following.pop(name))
            # Any that the chain misses keep the file's order.
            for rank, each in enumerate(dict.fromkeys(chained + siblings)):
                ranks[each] = rank, len(siblings)
        return ranks

    def _time_unaligned_slots(self, annotations: Sequence[Element]) -> None:
        """As ELAN shows them: spread evenly between the tier's aligned slots."""
        aligned = [each for each in annotations if each.tag == "ALIGNABLE_ANNOTATION"]
        names = [each.get(key) for each in aligned for key in _SLOT_REFERENCES]
        if all(map(self.times.__contains__, names)):
            return
        for index, name in enumerate(names):
            if name not in self.slots:
                raise self.tree.error(aligned[index // 2], f"there is no time slot `{name}`")
        waiting: list[str | None] = []
        last = 0
        for name, _ in groupby(names):
            if name not in self.times:
                waiting.append(name)
                continue
            time = self.times[name]
            for step, each in enumerate(waiting, 1):
                self.times[each] = last + (time - last) * step // (len(waiting) + 1)
            waiting, last = [], time
        self.times.update(dict.fromkeys(waiting, last))

    def binds(self, tier_name: str, slot_place: Span, old: int, new: int) -> bool:
        """Whether moving a slot would pass a boundary on a tier that must lie within, or around, this one."""
        if tier_name not in self._relatives:
            self._relatives[tier_name] = self._relatives_times(tier_name)
        times, slots = self._relatives[tier_name]
        passed = slots[bisect_left(times, min(old, new)) : bisect_right(times, max(old, new))]
        return any(self.tree.attribute(self.slots[name], "TIME_VALUE") != slot_place for name in passed)

    def _relatives_times(self, tier_name: str) -> tuple[list[int], list[str | None]]:
        parents = {tier.get("TIER_ID", ""): tier.get("PARENT_REF") for tier in self.tiers}

        def root_of(name: str) -> str:
            for _ in parents:
                name = parents.get(name) or name
            return name

        names = {
            name
            for tier, annotations in self.tiers.items()
            if (other := tier.get("TIER_ID", "")) != tier_name and root_of(other) == root_of(tier_name)
            for each in annotations
            for key in _SLOT_REFERENCES
            if (name := each.get(key)) in self.times
        }
        slots = sorted(names, key=self.times.__getitem__)
        return [self.times[name] for name in slots], slots

    def media(self, speaker: str) -> Media | None:
        """The linked sound file, or the speaker's own if there are several."""
        links = self.tree.root.findall("HEADER/MEDIA_DESCRIPTOR")
        if not links:
            return None
        link = max(
            links,
            key=lambda each: (
                each.get("MIME_TYPE", "").startswith("audio"),
                len(speaker) > 1 and speaker.lower() in each.get("MEDIA_URL", "").rpartition("/")[2].lower(),
            ),
        )
        urls = [url for key in ("RELATIVE_MEDIA_URL", "MEDIA_URL") if (url := link.get(key))]
        paths = [
            self.tree.source.path.parent / _as_path(spelling)
            for url in urls
            if url.startswith("file:") or "://" not in url
            for spelling in (unquote(url), url)
        ]
        # Asking whether another host's file exists would connect to that host.
        present = (path for path in paths if not path.as_posix().startswith("//") and os.path.exists(path))
        media = Media(next(present, paths[0])) if paths else REMOTE
        return media._replace(offset=self._time(link, "TIME_ORIGIN"))


def _as_path(url: str) -> str:
    # ELAN writes `file:///C:/x.wav`, `file:///x.wav`, `file:/../x.wav`, `file://host/x.wav` and `file://///host`.
    local = r"/+(?=[A-Za-z]:|\.\.?/)|//(?:localhost)?(?=/[^/])|/*(?=//)"
    return re.sub(rf"^file:(?:{local})?", "", url).replace("\0", "")
