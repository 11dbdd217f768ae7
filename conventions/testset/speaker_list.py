"""Lists of speakers as people type them: in columns, in running text, in brackets, under headings."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from conventions.io.cells import label_key
from conventions.model.source import Source

_GENDERS = {
    **dict.fromkeys(("m", "male", "man", "men", "masculine", "male_masculine"), "male"),
    **dict.fromkeys(("f", "w", "female", "woman", "women", "feminine", "female_feminine"), "female"),
    **dict.fromkeys(("", "?", "-", "u", "na", "n/a", "none", "null", "unknown"), ""),
}
_COMMENT = re.compile(r"(?:^|\s)(?:#(?!\d)|;;|//).*")
_BULLET = re.compile(r"^\s*(?:\d{1,3}[.)]\s+(?=\S)|[-*•–]\s)")
_HEADING = re.compile(r"^.*:(?=[\s\]]|$)")
_BRACKETED = re.compile(r"[(\[{]([^()\[\]{}]*)[)\]}]")
_SEPARATORS = re.compile(r"[\s,;|()\[\]{}]+")
# Letters and digits, but not `June'88` or `2nd`.
_ID = re.compile(r"(?=.*\d)(?=.*[^\W\d_])(?!\d+(?:st|nd|rd|th)$)[^'’]+")
_TIME = re.compile(r"\d+\.\d+")
_COLUMN_NAMES = {"speaker", "speakers", "speaker_id", "spk", "id", "ids", "name", "train", "test"}


class Listed(NamedTuple):
    speakers: list[tuple[str, str]]
    """Each name with its gender, if one follows it."""
    ignored: list[str]
    """The words that were taken for headings and remarks."""

    def rows(self) -> list[tuple[str, Mapping[str, str | float]]]:
        return [(name, {"gender": gender} if gender else {}) for name, gender in self.speakers]


def gender_of(cell: str) -> str:
    """`male`, `female`, any other label in lower case, or nothing if it is unknown."""
    label = label_key(cell)
    return _GENDERS.get(label, label)


def read_speaker_list(source: Source, is_list: bool = False) -> Listed | None:
    """None if the text does not look like a list, unless `is_list` says that it is one."""
    lines = [_BULLET.sub("", _COMMENT.sub("", line)).strip() for line in source.lines]
    lines = list(filter(None, lines))
    listed = _bracketed_ids("\n".join(lines)) or _ids(lines)
    if listed and (is_list or not any(map(_TIME.fullmatch, [name for name, _ in listed.speakers]))):
        return listed
    return _names(lines, is_list)


def _items(text: str) -> list[str]:
    items = (item.strip("\"'‘’“”`.:*=…-") for item in _SEPARATORS.split(text))
    return [item for item in items if item and item not in ("and", "&")]


def _has_digit(item: str) -> bool:
    return any(map(str.isdigit, item))


def _bracketed_ids(text: str) -> Listed | None:
    """`June '88, 3 speakers: (ab01 cd02 ef03)`. Outside the brackets, a number is part of a heading."""
    speakers: list[str] = []
    ignored: list[str] = []
    has_list = False
    for position, part in enumerate(_BRACKETED.split(text)):
        items = _items(part)
        if position % 2 and len(items) > 1 and not _is_remark(part):
            speakers += items
            has_list = True
        else:
            for item in items:
                (speakers if _ID.fullmatch(item) and "/" not in item else ignored).append(item)
    # A transcript may have a bracket of numbers too, but among far more words.
    if has_list and len(ignored) <= 20 + len(speakers):
        return Listed([(name, "") for name in speakers], ignored)
    return None


def _ids(lines: list[str]) -> Listed | None:
    """A list in which the names have digits, so that words without one stand out."""
    speakers: list[tuple[str, str]] = []
    ignored: list[str] = []
    mixed_lines = 0
    for line in lines:
        heading = _HEADING.match(line)
        if heading and not _is_labelled_id(heading[0], line[heading.end() :]):
            # In running text, one list ends on the line where the next one's heading stands.
            words = _items(heading[0])
            earlier = list(filter(_ID.fullmatch, words[:-1]))
            speakers += [(name, "") for name in earlier]
            ignored += [word for word in words if word not in earlier]
            line = line[heading.end() :]
        entries = _with_genders(_items(line))
        if len(entries) > 1 and _is_remark(line):
            kept = [entry for entry in entries if _ID.fullmatch(entry[0])]
            kept = kept or [entry for entry in entries[:1] if entry[0].isdigit() and not heading]
            ignored += [entry[0] for entry in entries if entry not in kept]
            mixed_lines += bool(kept)
            entries = kept
        speakers += [entry for entry in entries if entry[0].casefold() not in _COLUMN_NAMES]
    # With words after most of its ids, it is a transcript.
    numbered = sum(_has_digit(name) for name, _ in speakers)
    return Listed(speakers, ignored) if 2 * (numbered - mixed_lines) > len(speakers) else None


def _is_labelled_id(before: str, after: str) -> bool:
    """`ab01: male` names a speaker, and `set1: ab01` does not."""
    if len(_items(before)) != 1 or not _has_digit(before) or not _items(after):
        return False
    return not any(map(_ID.fullmatch, _items(after))) and not all(map(str.isdigit, _items(after)))


def _is_remark(line: str) -> bool:
    """Whether the line has more than names: half is words, or it mixes words with bare numbers."""
    items = [name for name, _ in _with_genders(_items(line))]
    # After an id, a bare number is a count or an age.
    numbered = sum(map(bool, map(_ID.fullmatch, items))) or sum(map(_has_digit, items))
    return 2 * numbered <= len(items) or (numbered < len(items) and not any(map(_ID.fullmatch, items)))


def _names(lines: list[str], is_list: bool) -> Listed | None:
    """A list of names with no digits: one on a line, or between commas."""
    ignored = [item for line in lines if (heading := _HEADING.match(line)) for item in _items(heading[0])]
    text = "\n".join(_HEADING.sub("", line) for line in lines)
    # Rows of an id and other cells are a table that lacks its headings.
    if not is_list and _has_digit(text) and any(len(_with_genders(_items(line))) > 1 for line in lines):
        return None
    rows = [_with_genders(_items(part)) for part in re.split(r"[\n,;\t]", text)]
    if any(len(row) > 1 for row in rows):
        if not is_list:
            return None
        # Blanks separate names only if nothing else does.
        if sum(map(bool, rows)) > 1:
            rows = [[(" ".join(name for name, _ in row), row[-1][1])] for row in rows if row]
    pairs = [item for row in rows for entry in row for item in entry if item]
    speakers = [entry for entry in _with_genders(pairs) if entry[0].casefold() not in _COLUMN_NAMES]
    return Listed(speakers, ignored) if speakers or is_list else None


def _with_genders(items: list[str]) -> list[tuple[str, str]]:
    entries: list[tuple[str, str]] = []
    for item in items:
        gender = _GENDERS.get(item.casefold())
        # After the speaker E, F is a speaker too.
        if gender and entries and not entries[-1][1] and not entries[-1][0][1:] == "" == item[1:]:
            entries[-1] = entries[-1][0], gender
        else:
            entries.append((item, ""))
    return entries
