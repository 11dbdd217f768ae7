"""NIST's `words (id)` lines."""

import re
from collections.abc import Sequence

from conventions.api import ContentError, Document, Format, Holds, Place, ReadError, Reading, Source
from conventions.extension.format import LineShape
from conventions.model.left_out import UTTERANCE
from conventions_plugins.formats._fields import content_lines, joined, line_blocks, may_have
from conventions_plugins.formats._rows import Rows
from conventions_plugins.formats._writing import ids_and_texts

# Sphinx puts a score after the id.
_ENDING = r"\(\s*([^\s()]+)(?:\s+-?[\d.]+)?\s*\)\s*$"
_USUAL_ENDING = re.compile(r"\(([!-'*-~]+)\) *\n")
_LINE = LineShape(f".*{_ENDING}", "hello there (sw1001A-0001)", (";;", "# ", "**"))
# Prose may end a line with `(sadly)` or `(1984)`, but not with `(u1)`.
PROSE_ENDING = LineShape(r".*\((?:[^\W\d_]{2,}(?:-[^\W\d_]+)?|1[5-9]\d\d|20\d\d)\)\s*$")
_PLAINLY_ID = _LINE._replace(pattern=r".*\((?![^\W\d]+\)|[\d.]+\))[\w.-]*[\d_][\w.-]*\)\s*$")


class Trn(Format):
    name = "trn"
    patterns = ("*.trn",)
    shared_patterns = ("*.txt", "*.ref", "*.hyp", "*.snr")
    line_shapes = (_LINE,)
    convention = "nist"
    convention_is_certain = False
    holds = Holds.IDS | Holds.SCORING_NOTATION

    def fits(self, source: Source) -> bool:
        if "\n" not in source.text.strip() and re.search(r"\([^\W\d_]+\)\s*$", source.text):
            return False
        return _LINE.fits(source) or _PLAINLY_ID.share(source) >= 0.5

    def read(self, source: Source, reading: Reading) -> Document:
        blocks, texts, ids = list[Sequence[int]](), list[str](), list[str]()
        done = comments = 0
        for block in line_blocks(source):
            parts, lines = _USUAL_ENDING.split(block), range(done, done := done + block.count("\n"))
            if len(parts) == 2 * len(lines) + 1 and not may_have((";;", "**"), block):
                blocks.append(lines)
                texts += parts[:-1:2]
                ids += parts[1::2]
                continue
            blocks.append(kept := list[int]())
            for number, line in zip(*content_lines(block, lines.start, (";;",))[:2], strict=True):
                ending = re.search(_ENDING, line)
                if line.startswith("**"):
                    comments += bool(ending)
                    continue
                if not ending:
                    cause = f"the line does not end with an id in brackets, as in `{_LINE.example}`"
                    raise ReadError(source.path, cause, number + 1)
                kept.append(number)
                texts.append(line.rpartition("(")[0])
                ids.append(ending[1])
        numbers = joined(blocks)

        def place(row: int) -> Place:
            start, end = source.line_span(numbers[row])
            name = source.text.index(ids[row], start + len(texts[row]) + 1)
            return Place((start, end), (start, start + len(texts[row])), (name, name + len(ids[row])))

        document = Rows(source, texts, place, ids).by_speaker_in_ids(self.convention)
        document.left_out[UTTERANCE, f"in {source.path} after `**`, which opens a comment"] = comments
        return document

    def write(self, document: Document) -> str:
        for tier in document.tiers:
            if bracket := next(filter("".join(tier.ids).__contains__, "()"), ""):
                each = next(each for each in tier if bracket in each.id)
                raise ContentError(f"{each.where}: trn cannot hold the bracket in the id `{each.id}`")
        lines = [f"{text} ({name})\n" if text else f"({name})\n" for name, text in ids_and_texts(document)]
        written = "".join(lines)
        # At the very start of a line, `**` would open a comment.
        return "".join([" " * line.startswith("**") + line for line in lines]) if "*" in written else written
