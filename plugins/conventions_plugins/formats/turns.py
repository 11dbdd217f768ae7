"""Turns of a conversation, each opened by a label: `A:`, `B.12:`, `Interviewer:`.

A turn runs to the next label, whether that is lines later or on the same line.
"""

import re
from collections import Counter
from functools import partial

from conventions.api import Document, Format, Holds, Place, Reading, Recording, Source, Writer
from conventions.extension.format import Files
from conventions.model.left_out import BRACKETED, WORD
from conventions.model.source import as_field
from conventions_plugins.formats._labels import SPEAKER, header_end, owner_in
from conventions_plugins.formats._rows import Rows
from conventions_plugins.formats._writing import one_line

_LABEL = (
    r"(?P<trim>@*+)[ \t]*+(?P<label>(?P<speaker>{})(?P<number>\.\d+)?"
    r"(?:[ \t]?(?P<aside>[(（\[][^()\[\]\r\n]{{1,40}}[)）\]]))?[ \t\xa0]?(?::(?![\d/:])|：))"
)
_OPENING = re.compile(rf"(?<![^\r\n])[ \t\ufeff]*+{_LABEL.format(SPEAKER)}")
# Switchboard's files close their `FILENAME:` and `TOPIC#:` lines with a rule.
_HEADER_END = re.compile(r"(?<![^\r\n])={5,}[ \t]*(?![^\r\n])")
_LONGEST_HEADER = 5_000
_MOST_SPEAKERS = 100


class _TurnsWriter(Writer):
    files = Files.PER_RECORDING
    columns = ("turn labels", "trim points")

    def write(self, document: Document) -> str:
        utterances, header = list(document), document.as_typed.get("turns")
        if all(tier.timed for tier in document.tiers):
            utterances.sort(key=lambda each: each.start or 0)
        lines = [header or ""]
        for each in utterances:
            tier, text = each.tier, one_line(each.text)
            if header is not None:
                label = "".join(str(tier.extras[part][each.index]) for part in ("trim points", "turn labels"))
                lines.append(f"{label} {text}".rstrip() + "\n")
            elif text:
                lines.append(
                    f"{_as_speaker(tier.channel if tier.channel in ('A', 'B') else tier.speaker)}: {text}\n"
                )
        return "".join(lines)


class Turns(Format):
    name = "turns"
    shared_patterns = ("*.txt",)
    yields_to = ("layout",)
    convention = "ldc"
    convention_is_certain = False
    holds = Holds.SPEAKERS
    writer = _TurnsWriter

    def fits(self, source: Source) -> bool:
        start = _body_start(source)
        body = source.text[start : start + 20_000]
        speakers = [label["speaker"] for label in _OPENING.finditer(body)]
        lines = sum(1 for line in body.splitlines() if line.strip())
        # Prose may have a `Note:` or two. In a conversation, speakers come back.
        if len(set(speakers)) < len(speakers) or {"A", "B"} & set(speakers):
            return 8 * len(speakers) >= lines or bool(_OPENING.match(body.lstrip()))
        return len(speakers) == lines > (start == 0)

    def read(self, source: Source, reading: Reading) -> Document:
        text, labels = source.text, _labels(source)
        if not labels and text.strip():
            raise source.error("no line starts with a speaker's label, as in `A: hello there`", 0)
        ends = [label.start("trim") for label in labels[1:]] + [len(text)]
        raw = [text[label.end() : end] for label, end in zip(labels, ends, strict=False)]
        texts = list(map(str.strip, raw))

        def place(row: int) -> Place:
            label = labels[row]
            start = label.end() + raw[row].index(texts[row][:1])
            end = start + len(texts[row])
            return Place((label.start("trim"), end), (start, end), (label.start("trim"), start))

        extras = {
            "turn labels": [label["label"] for label in labels],
            "trim points": [label["trim"] for label in labels],
        }
        speakers = [name.upper() if len(name := label["speaker"]) == 1 else name for label in labels]
        # Only Switchboard's two sides are a sign of its guidelines.
        is_call = set(speakers) <= {"A", "B"}
        convention = ("treebank" if _are_numbered(labels) else self.convention) if is_call else None
        owner_of = partial(owner_in, Recording.of_file(source))
        document = Rows(source, texts, place, extras=extras).document(speakers, owner_of, convention)
        header = text[: labels[0].start("trim")] if labels else ""
        document.as_typed = {self.name: header}
        if untold := header[_rule_end(source) :].split():
            opening = " ".join(untold)[:40]
            document.left_out[WORD, f"before the first turn of {source.path}: `{opening}`"] = len(untold)
        for aside in filter(None, (label["aside"] for label in labels)):
            document.left_out[BRACKETED, f"`{aside}`"] += len(aside.split())
        return document


def _as_speaker(name: str) -> str:
    """A name that will be read back as a label."""
    if re.fullmatch(SPEAKER, name):
        return name
    word = re.sub(r"[^\w'’-]", "_", as_field(name))[-30:]
    word = word[:1].upper() + word[1:]
    return word if re.fullmatch(SPEAKER, word) else f"S{word}" if word else "A"


def _body_start(source: Source) -> int:
    return header_end(source.text, _rule_end(source))


def _rule_end(source: Source) -> int:
    rule = _HEADER_END.search(source.text, 0, _LONGEST_HEADER)
    if rule is None:
        return 0
    speakers = [label["speaker"] for label in _OPENING.finditer(source.text, 0, rule.start())]
    after = {label["speaker"] for label in _OPENING.finditer(source.text, rule.end())}
    # A rule between turns closes no header.
    return rule.end() if after and after.isdisjoint(speakers) else 0


def _are_numbered(labels: list[re.Match[str]]) -> bool:
    return 2 * sum(1 for label in labels if label["number"]) > len(labels)


def _labels(source: Source) -> list[re.Match[str]]:
    text, start = source.text, _body_start(source)
    opening = list(_OPENING.finditer(text, start))
    if not opening or text.count(":", start) + text.count("：", start) == len(opening):
        return opening
    # In mid-line, only a known speaker starts a turn, and not straight after a word, as in `plan B: go`.
    numbered = _are_numbered(opening)
    known = {name for name, _ in Counter(label["speaker"] for label in opening).most_common(_MOST_SPEAKERS)}
    known |= {"A", "B"} if known & {"A", "B"} else set()
    before = r"(?<=[^\s@][ \t])" if numbered else r"(?<=[^\s\w@][ \t])"
    pattern = re.compile(rf"{before}[ \t]{{0,8}}{_LABEL.format('|'.join(map(re.escape, known)))}")
    inside = [label for label in pattern.finditer(text, opening[0].end()) if label["number"] or not numbered]
    labels: list[re.Match[str]] = []
    for label in sorted(opening + inside, key=lambda label: label.start()):
        if not labels or label.start() >= labels[-1].end():
            labels.append(label)
    return labels
