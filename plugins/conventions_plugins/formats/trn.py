"""NIST's `words (id)` lines."""

import re
from array import array
from collections.abc import Sequence

from conventions.api import ContentError, Document, Format, Place, ReadError, Reading, Source
from conventions_plugins.formats._bulk import line_blocks
from conventions_plugins.formats._fields import content_of, line_span
from conventions_plugins.formats._rows import Rows, owner_named, speakers_in
from conventions_plugins.formats._writing import ids_and_texts

# Sphinx puts a score after the id.
_ENDING = r"\(\s*([^\s()]+)(?:\s+-?[\d.]+)?\s*\)\s*$"
_USUAL_ENDING = re.compile(r"\(([!-'*-~]+)\) *\n")
# Prose may end a line with `(sadly)` or `(1984)`, but not with `(u1)`.
_PROSE_ENDING = r".*\((?:[^\W\d_]{2,}(?:-[^\W\d_]+)?|1[5-9]\d\d|20\d\d)\)\s*$"
_PLAINLY_ID = r".*\((?![^\W\d]+\)|[\d.]+\))[\w.-]*[\d_][\w.-]*\)\s*$"


def has_doubtful_ids(source: Source) -> bool:
    """Whether what ends the lines in brackets may as well be words."""
    return Format.share_of_lines(source, _PROSE_ENDING) > 0.5


class Trn(Format):
    name = "trn"
    patterns = ("*.trn",)
    shared_patterns = ("*.txt", "*.ref", "*.hyp", "*.snr")
    line_shape = f".*{_ENDING}"
    example = "hello there (sw1001A-0001)"
    convention = "nist"
    convention_is_certain = False
    suffix = ".trn"
    holds = ("ids", "scoring notation")

    def fits(self, source: Source) -> bool:
        if "\n" not in source.text.strip() and re.search(r"\([^\W\d_]+\)\s*$", source.text):
            return False
        return super().fits(source) or self.share_of_lines(source, _PLAINLY_ID) >= 0.5

    def read(self, source: Source, reading: Reading) -> Document:
        numbers, texts, ids = self._columns(source)

        def place(row: int) -> Place:
            start, end = line_span(source, numbers[row])
            name = source.text.index(ids[row], start + len(texts[row]) + 1)
            return Place((start, end), (start, start + len(texts[row])), (name, name + len(ids[row])))

        return Rows(source, texts, place, ids).document(speakers_in(ids), owner_named, self.convention)

    def _columns(self, source: Source) -> tuple[Sequence[int], list[str], list[str]]:
        """Line numbers, texts and ids."""
        numbers, texts, ids = array("I"), list[str](), list[str]()
        for lines, block in line_blocks(source):
            parts = _USUAL_ENDING.split(block)
            if len(parts) == 2 * len(lines) + 1 and ";;" not in block:
                numbers.extend(lines)
                texts += parts[:-1:2]
                ids += parts[1::2]
                continue
            for number, line in zip(*content_of(block, lines), strict=True):
                if not (ending := re.search(_ENDING, line)):
                    cause = f"the line does not end with an id in brackets, as in `{self.example}`"
                    raise ReadError(source.path, cause, number + 1)
                numbers.append(number)
                texts.append(line.rpartition("(")[0])
                ids.append(ending[1])
        return numbers, texts, ids

    def write(self, document: Document) -> str:
        for tier in document.tiers:
            if bracket := next(filter("".join(tier.ids).__contains__, "()"), ""):
                each = next(each for each in tier if bracket in each.id)
                raise ContentError(
                    f"{each.where}: the trn format cannot hold the bracket in the id `{each.id}`"
                )
        return "".join(
            [f"{text} ({name})\n" if text else f"({name})\n" for name, text in ids_and_texts(document)]
        )
