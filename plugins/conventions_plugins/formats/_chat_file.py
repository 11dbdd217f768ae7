"""Reading a CHAT file: its tiers, and the times in their bullets."""

import re
from collections.abc import Sequence
from functools import cached_property
from itertools import groupby, pairwise

from conventions.extension.format import Reading
from conventions.model.document import Document
from conventions.model.identity import Recording, Side
from conventions.model.left_out import TIER, WORD, LeftOut
from conventions.model.source import Place, Source, Span
from conventions.model.time import SECOND
from conventions_plugins.formats._elan import MILLISECOND
from conventions_plugins.formats._links import audio_named
from conventions_plugins.formats._pieces import piece_at, place_of_pieces
from conventions_plugins.formats._rows import Owner, Rows
from conventions_plugins.formats._tiers import tiers_named

# A tier runs on over the lines that start with a blank. Joining files leaves byte-order marks before lines.
_TIER = re.compile(
    r"(?:\A\s*+|(?<![^\r\n]))(?:\ufeff(?=[@*%]))?+"
    r"(?:([*%][^\s:]+)[ \t]*:|(?=\S))([^\r\n]*+(?:[\r\n]++[ \t][^\r\n]*+)*+)"
)
_BULLET = re.compile(r'\x15(?:%(?:snd|mov):"[^"\x15]*"_)?([0-9]{1,12})_([0-9]{1,12})-?\x15')
# Older files also link to pictures and texts in this way.
_BETWEEN_PIECES = re.compile(rf'(?:{_BULLET.pattern}|\x15%(?:pic|txt):"[^"\x15]*"\x15|[\r\n]+)')
_PIECE = re.compile(rf"{_BETWEEN_PIECES.pattern}|(?P<text>[^\x15\r\n]+)|(?P<stray>\x15)")
# What a bullet looks like when it is copied from the screen, or has lost its marks.
_BARE_BULLET = re.compile(r"[•·]\d+_\d+[•·]|(?<=[.?!]\s)\s*\d+_\d+\s*$")
_INDENTED_TIER = re.compile(r"[\r\n][ \t]+[*%][A-Za-z0-9]+:[ \t]")
_MEDIA = re.compile(r"(?<![^\r\n])@Media:\s*([^,\r\n]+)")

_SOME_UNTIMED = "utterances with no time bullet are left out of all that concerns time or audio"
_ESTIMATED = "the times of utterances with no time bullet are estimated from their neighbours'"
_SHORTEST_ESTIMATE = SECOND // 100

_Times = tuple[int, int] | None


class _File:
    """The utterances on the tiers that are read."""

    def __init__(self, source: Source, reading: Reading) -> None:
        self._source, self._left_out = source, LeftOut()
        self._numbers: list[int] = []
        self._texts: list[str] = []
        self._owners: list[tuple[str, str]] = []
        self.times: list[_Times] = []
        tiers = _TIER.findall(source.text)
        wanted, self._notes = _chosen(source, [*dict.fromkeys(label for label, _ in tiers if label)], reading)
        speaker, times = "", None
        for number, (label, typed) in enumerate(tiers):
            if ("\n" in typed or "\r" in typed) and (indented := _INDENTED_TIER.search(typed)):
                offset = self._spans[number][1] - len(typed) + indented.end() - 1
                raise source.error("a tier's label must start its line; remove the blanks before it", offset)
            if not label:
                self._pass_over(number, typed, is_title=not speaker and bool(wanted))
                continue
            if label[0] == "*":
                speaker, (text, times) = label[1:], self._read(number, typed)
                name, own = speaker, times
            elif label in wanted:
                name, (text, own) = label, self._read(number, typed)
            if label in wanted:
                self._numbers.append(number)
                self._texts.append(text)
                self._owners.append((speaker, name))
                self.times.append(own or times)
            else:
                self._left_out[TIER, f"`{label.removeprefix('*')}`"] = 1
        if "@Begin" in source.text and "@End" not in source.text:
            self._notes.append(f"{source.path}: has no `@End`, so it may have been cut short")

    @cached_property
    def _spans(self) -> list[Span]:
        return [each.span() for each in _TIER.finditer(self._source.text)]

    def _pass_over(self, number: int, typed: str, is_title: bool) -> None:
        """For a line with no tier's label."""
        if typed[0] == "@":
            return
        if typed[0] in "*%" or not is_title:
            cause = "expected `*SPEAKER:`, `%tier:` or `@Header`; a line that runs on starts with a tab"
            raise self._source.error(cause, self._spans[number][0])
        self._left_out[WORD, f"before the first tier of {self._source.path}"] += len(typed.split())

    def _read(self, number: int, typed: str) -> tuple[str, _Times]:
        """A tier's text, and the time from its first bullet to its last."""
        parts = _BETWEEN_PIECES.split(typed)
        text = " ".join(filter(None, map(str.strip, parts[::3])))
        if "\x15" in text or ("_" in text and _BARE_BULLET.search(text)):
            cause = "a time bullet is broken; expected `START_END`, in ms, between two U+0015"
            raise self._source.error(cause, self._spans[number][0])
        starts, ends = list(filter(None, parts[1::3])), list(filter(None, parts[2::3]))
        return text, (int(starts[0]) * MILLISECOND, int(ends[-1]) * MILLISECOND) if starts else None

    def document(self, times: Sequence[_Times], convention: str | None, *notes: str) -> Document:
        """A speaker's utterances with no times go in a tier of their own."""
        source, side = self._source, Side(Recording.of_file(self._source))
        media = audio_named(
            source, named[1].strip() if (named := _MEDIA.search(source.text)) else source.name
        )
        starts, ends = ([each[edge] if each else 0 for each in times] for edge in (0, 1))
        keys = list(zip(self._owners, map(bool, times), strict=True))
        rows = Rows(source, self._texts, self._place, None, starts, ends)
        document = rows.document(keys, lambda key: Owner(key[0][0], side, media), convention)
        for tier, ((_, name), is_timed) in zip(document.tiers, dict.fromkeys(keys), strict=True):
            tier.name = name
            if not is_timed:
                # With a link and no times, each utterance would be taken for the whole of the audio.
                tier.starts, tier.ends, tier.media = (), (), None
        document.notes, document.left_out = [*self._notes, *notes], self._left_out.copy()
        return document

    def _place(self, row: int) -> Place:
        typed, record = self._source.text, self._spans[self._numbers[row]]
        found = list(_PIECE.finditer(typed, typed.index(":", record[0]) + 1, record[1]))
        pieces = [piece_at(each["text"], each.start()) for each in found if each["text"]]
        place = place_of_pieces(self._texts[row], pieces, record)
        bullets = [each for each in found if each[1]]
        return place._replace(start=bullets[0].span(1), end=bullets[-1].span(2)) if bullets else place


def document_of(source: Source, reading: Reading, convention: str | None) -> Document:
    """Raises a `ReadError` for a line that is no CHAT."""
    file = _File(source, reading)
    document = file.document(file.times, convention)
    if None in file.times and any(file.times):
        document.notes = [*document.notes, _SOME_UNTIMED]
        document.estimate_times = lambda: file.document(_estimated(file.times), convention, _ESTIMATED)
    return document


def _chosen(source: Source, labels: list[str], reading: Reading) -> tuple[set[str], list[str]]:
    """The labels of the tiers to read, which are the main tiers unless the user names some; and notes."""
    if not reading.tiers:
        return {label for label in labels if label[0] == "*"}, []
    chosen, notes = tiers_named(source, [label.removeprefix("*") for label in labels], reading.tiers)
    return {labels[index] for index in chosen}, notes


def _estimated(times: Sequence[_Times]) -> list[_Times]:
    """Untimed utterances share the gap between their neighbours; or the one before, if there is no gap."""
    filled: list[_Times] = []
    for is_timed, each in groupby(times, key=bool):
        run = list(each)
        if not is_timed:
            before = (filled[-1] if filled else None) or (0, 0)
            following = times[len(filled) + len(run) : len(filled) + len(run) + 1]
            start, end = (
                before[1],
                following[0][0] if following and following[0] else before[1] + SECOND * len(run),
            )
            if end - start < _SHORTEST_ESTIMATE * len(run):
                start, end = before[0], max(before[1], before[0] + _SHORTEST_ESTIMATE * len(run))
            run = list(pairwise(start + (end - start) * count // len(run) for count in range(len(run) + 1)))
        filled += run
    return filled
