"""ISIP's files: `id start end text` lines in `*-trans.text`, and one word a line in `*-word.text`."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property, partial
from pathlib import Path
from typing import NamedTuple

from conventions.api import (
    Document,
    Edit,
    FollowUp,
    Format,
    Place,
    ReadError,
    Reading,
    Recording,
    Side,
    Source,
    Span,
    Tier,
    Utterance,
)
from conventions_plugins.formats._bulk import even_columns
from conventions_plugins.formats._fields import (
    content_lines,
    field_columns,
    field_spans,
    line_span,
    may_have_comments,
    time_column,
)
from conventions_plugins.formats._rows import Owner, owner_named

_TRANSCRIPT, _WORDS = "trans.text", "word.text"
_ID = re.compile(r"\w+\d[AB]-ms98-|\w+\d[AB]-\d{4}$", re.IGNORECASE)
_COMMENT_MARKS = ("#", ";;")
_EXAMPLE = "sw2001A-ms98-a-0002 0.977625 11.561375 hi um yeah"
_EXPECTED = f"an id, two times and text, as in `{_EXAMPLE}`"


class _Rows(NamedTuple):
    lines: Sequence[int]
    ids: Sequence[str]
    starts: Sequence[int]
    ends: Sequence[int]
    texts: Sequence[str]

    def only(self, indexes: Sequence[int]) -> "_Rows":
        return _Rows(*([column[index] for index in indexes] for column in self))  # type: ignore[arg-type]

    def places(self, source: Source) -> Callable[[int], Place]:
        def place(index: int) -> Place:
            name, start, end, text = field_spans(source, self.lines[index], 3)
            return Place(line_span(source, self.lines[index]), text, name, start, end)

        return place

    def words(self, source: Source) -> Tier:
        place = self.places(source)
        return Tier(
            source, self.texts, self.ids, place, starts=self.starts, ends=self.ends, covers_all_time=True
        )


class _SideFile(Tier):
    """The tier of a transcript that is named for its side, as its ids should be."""

    @cached_property
    def id_prefix(self) -> str:
        return self.source.path.name[: -len(_TRANSCRIPT)]


class Isip(Format):
    name = "isip"
    patterns = (f"*{_TRANSCRIPT}", f"*{_WORDS}")
    shared_patterns = ("*.txt",)
    line_shape = r"\s*\S+\s+\d+\.\d+\s+\d+\.\d+(?:\s|$)"
    example = _EXAMPLE
    convention = "isip"
    holds = ("ids", "times", "speakers", "word times", "blank silences")
    suffix = f"-{_TRANSCRIPT}"
    writes_folder = "by default"

    def main_file(self, path: str) -> str:
        transcript = _renamed(path, _WORDS, _TRANSCRIPT)
        return transcript if transcript and os.path.exists(transcript) else path

    def read(self, source: Source, reading: Reading) -> Document:
        name = source.path.name
        if name.lower().endswith(_WORDS):
            from conventions_plugins.formats._isip_words import utterances_of

            sides = _sides(_read_word_rows(source))
            tiers = [utterances_of(rows.words(source), _owner(source, rows.ids[0])) for rows in sides]
        else:
            tiers = list(_transcript_tiers(source, reading))
        if not tiers:
            raise ReadError(source.path, "holds no utterance")
        return Document(source, tiers, convention=self.convention if tiers[0].covers_all_time else None)

    def replace_text(self, utterance: Utterance, characters: Span, text: str) -> list[Edit]:
        in_word_file = utterance.tier.source.path.name.lower().endswith(_WORDS)
        if in_word_file and not len(text.split()) == len(utterance.text[slice(*characters)].split()) == 1:
            return []
        return super().replace_text(utterance, characters, text)

    def follow(self, before: Document, after: Document) -> FollowUp:
        from conventions_plugins.formats._isip_words import follow

        return follow(before, after)

    def write(self, document: Document) -> str:
        from conventions_plugins.formats._isip_writing import sides_of

        return "".join(side.transcript() for side in sides_of(document))

    def write_files(self, document: Document) -> dict[str, str]:
        from conventions_plugins.formats._isip_writing import sides_of

        files = {}
        for side in sides_of(document):
            files[side.prefix + _TRANSCRIPT], files[side.prefix + _WORDS] = side.transcript(), side.words()
        return files

    def join_files(
        self, written: Iterable[Mapping[str, str]], tell: Callable[[str], None]
    ) -> Iterator[tuple[str, str | None]]:
        # An older word file would be taken for the new transcript's.
        return ((name, text or None) for files in written for name, text in files.items())

    def drops(self, tier: Tier) -> Iterator[str]:
        from conventions_plugins.formats._isip_writing import keeps_ids

        if tier.has_ids and not keeps_ids(tier):
            yield "ids, which are numbered afresh"


def _renamed(name: str, ending: str, new_ending: str) -> str | None:
    stem, old = name[: -len(ending)], name[-len(ending) :]
    return stem + (new_ending.upper() if old.isupper() else new_ending) if old.lower() == ending else None


def _read_companion(transcript: Source, reading: Reading) -> Tier | None:
    path = _renamed(str(transcript.path), _TRANSCRIPT, _WORDS)
    source = reading.load(Path(path)) if path and os.access(path, os.F_OK) else None
    return _read_word_rows(source).words(source) if source else None


def _read_rows(source: Source) -> _Rows:
    numbers, lines = content_lines(source, _COMMENT_MARKS)
    rows = [line.split(None, 3) for line in lines]
    columns = field_columns(source, numbers, rows, 3, 4, _EXPECTED)
    if rows and rows[0][1].isalpha():
        cause = f"expected {_EXPECTED}; a title or header must start with #"
        raise ReadError(source.path, cause, numbers[0] + 1)
    return _timed(source, numbers, *columns) if rows else _Rows((), (), (), (), ())


def _read_word_rows(source: Source) -> _Rows:
    """A word file is ten times its transcript's size, so one that is plainly regular is split in one go."""
    count = source.text.count("\n")
    columns = even_columns(source.text, count) if source.text.endswith("\n") else None
    if columns and len(columns) == 4 and not may_have_comments(source, _COMMENT_MARKS):
        return _timed(source, range(count), *columns)
    rows = _read_rows(source)
    return rows._replace(texts=list(map(str.rstrip, rows.texts)))


def _timed(source: Source, lines: Sequence[int], *columns: Sequence[str]) -> _Rows:
    ids, starts, ends, texts = columns
    if starts[1:] == ends[:-1]:
        # Each start is the last end, so half the times need no reading.
        times = time_column(source, [*starts, ends[-1]], [*lines, lines[-1]])
        return _Rows(lines, ids, times[:-1], times[1:], texts)
    return _Rows(lines, ids, time_column(source, starts, lines), time_column(source, ends, lines), texts)


def _sides(rows: _Rows) -> list[_Rows]:
    """For a file that may hold several sides, such as one made by `cat`."""
    indexes: dict[str, list[int]] = {}
    for index, name in enumerate(rows.ids):
        indexes.setdefault(name.rstrip("0123456789").lower(), []).append(index)
    return [rows.only(side) for side in indexes.values()]


def _transcript_tiers(source: Source, reading: Reading) -> Iterator[Tier]:
    rows, name = _read_rows(source), source.path.name
    if not rows.ids:
        return
    # Other files have lines of this shape, and neither ISIP's markup nor its `[silence]`.
    is_isip = name.lower().removesuffix(".gz").endswith((_TRANSCRIPT, _WORDS)) or bool(_ID.match(rows.ids[0]))
    is_one_side = name.lower().endswith(_TRANSCRIPT) and owner_named(name.partition("-")[0]).side.channel
    prefix = name[: -len(_TRANSCRIPT)] if is_one_side else ""
    read_words: Callable[[], Tier | None] = partial(_read_companion, source, reading)
    if not is_one_side:
        read_words = cache(read_words)
    for side in [rows] if is_one_side else _sides(rows):
        owner = _owner(source, next((each for each in side.ids if each.startswith(prefix)), side.ids[0]))
        yield (_SideFile if is_one_side else Tier)(
            source,
            side.texts,
            side.ids,
            side.places(source),
            starts=side.starts,
            ends=side.ends,
            speaker=owner.speaker,
            side=owner.side,
            covers_all_time=is_isip,
            read_words=read_words,
        )


def _owner(source: Source, first_id: str) -> Owner:
    if (owner := owner_named(first_id.partition("-")[0])).side.channel:
        return owner
    name = first_id.rstrip("0123456789").rstrip("-_")
    return Owner(name or source.name, Side(Recording(name) if name else Recording.of_file(source)))
