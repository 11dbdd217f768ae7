"""Signs of a layout that no reader knows. Read as prose, its times and labels would become words."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice, pairwise
from typing import NamedTuple

from conventions.io.colours import uncoloured
from conventions.model.document import Document
from conventions.model.tier import Utterance
from conventions.support.errors import ReadError

_EXPORT = "export the transcript as a table or as plain text"
_OTHER_KINDS = {
    r"\AooBinaryFile": "is in Praat's binary form; open it in Praat and use Save > Save as text file",
    r"\A(?:PK\x03\x04|\xd0\xcf\x11\xe0)": f"is a Word, Excel or zip file; {_EXPORT}",
    r"\A(?:\xff\xfe\0\0|\0\0\xfe\xff|\0{0,3}(?:[^\0]\0\0\0){4})": "is UTF-32 text; save it as UTF-8",
    r"\A%PDF-": f"is a PDF file; {_EXPORT}",
    r"\A\{\\rtf": f"is in Rich Text Format; {_EXPORT}",
    r"\A(?:RIFF....WAVE|fLaC|OggS|NIST_1A)": "is audio, not a transcript",
    r"\A\s*(?:<\?xml[^>]*>\s*)?+<(?!ANNOTATION_DOC|(?:!DOCTYPE )?Trans\b)(?:!|\?|html|[\w:]+\s+[\w:]+=\")": (
        f"is XML or HTML of a kind that no reader knows; {_EXPORT}"
    ),
    r"\A\s*(?:\[\s*(?:[\[{]\s*)?\"|\[\s*\{|\{\s*[\r\n]\s*\")": (
        "is a JSON document, which is read from a file named *.json"
    ),
    r"^(?:SPEAKER|SPKR-INFO)(?:\s+\S+){4}\s+<NA>": "is RTTM, which says who spoke when and has no words",
}
_OPENING_CHARACTERS = 5_000
_LINES_THAT_TELL = 500

_CLOCK = r"\d{1,3}:\d\d(?::\d\d)?(?:[.,:;-]\d+)?"
_SECONDS = r"\d+[.,]\d+s?"
NO_NAME = (
    r"(?i:(?:first|second|third|fourth|fifth|last|final)(?:ly)?|next|then|one|two|three|remember|example"
    r"|(?:step|chapter|part|tip|rule|reason) \w+) ?:"
)
"""What opens a line of prose as if it were a speaker's label."""
_NAME = (
    rf"(?!{NO_NAME})"
    r"[^\W\d_a-z][\w.'’-]*(?: (?:[^\W_a-z][\w.'’-]*|van|von|de[lnr]?|da|di|du|la|le|al|bin)){0,3}"
)
_WORDS = rf"(?!{NO_NAME})" r"[^\W\d][\w.'’-]*(?: [\w.'’-]+){0,3}"
_LABEL = rf"[*_>\s]*({_WORDS})(?: ?\([^()]{{1,30}}\))?[*_]*\s?(?::(?![\d/:\w])|：)"


class _Sign(NamedTuple):
    what: str
    pattern: str
    """Matches at the start of a line. A group in it is a label, and counts only where labels come back."""
    fewest: int = 1
    share: float = 0.0


FOOTER = (
    r"(?i:page \d+(?: of \d+)?\r?$|transcribed by "
    r"|[^\w\n]*+end of (?:interview|transcript|tape)[^\w\n]*+$)"
)
_A_LABEL = "a speaker's label"
_SIGNS = (
    _Sign(
        "a time", rf"[\[(<{{#|]+\s*(?:{_CLOCK}|{_SECONDS})|(?:{_CLOCK}|{_SECONDS})(?:\t|\s\s|\s*[-–>]+\s*\d)"
    ),
    _Sign(
        "a time", rf"(?:\S+\s+){{0,4}}(?:{_CLOCK}|{_SECONDS})[\s,;|]+(?:{_CLOCK}|{_SECONDS})(?!\S)", share=0.3
    ),
    _Sign("a time", rf".*?[,;|](?:{_SECONDS}|{_CLOCK}|\d+)[,;|](?:\d+\.\d+|{_CLOCK})", share=0.5),
    _Sign("a time", r"\d+\s+\d{4,}\s", share=0.5),
    _Sign("a time", rf"(?:{_CLOCK}|{_SECONDS})(?!\w)", fewest=2, share=0.1),
    _Sign("a time", rf"(?:{_CLOCK}|{_SECONDS})\s+{_NAME}:|{_CLOCK}$|{_NAME}(?:\t|\s\s+)\(?{_CLOCK}"),
    _Sign("a time", rf"{_NAME}[\s,|-]+{_CLOCK}(?:\s?[AP]M)?:?$", fewest=2),
    # Not the time in a tag such as `[inaudible 00:01:02]`, which is dropped with it.
    _Sign("a time", rf"[^\[]*?(?:\d\d:\d\d:\d\d|[\[#]{_CLOCK}[\]#]|\({_CLOCK}\):|<\|{_SECONDS}\|>)"),
    _Sign("a time", rf".*\({_CLOCK}\)", fewest=2, share=0.2),
    _Sign("columns", r"[^\t]+\t+[^\t]|[^|]*\|", share=0.5),
    _Sign("columns", r"[^;&]*;[^\s;)(]", fewest=2, share=0.9),
    _Sign("columns", r".*(?:[^\s\d],\S|\d,[^\s\d])", fewest=2, share=0.9),
    _Sign("a page's header or footer", FOOTER),
    _Sign("a line's number", r"\d+[.):]?(?:\s|$)", fewest=3, share=0.8),
    _Sign(_A_LABEL, _LABEL, fewest=2, share=0.05),
    _Sign(_A_LABEL, rf"[*_>\s]*(?!Note:){_NAME}[*_]*\s?(?::(?![\d/:])|：)", share=0.5),
    _Sign(_A_LABEL, rf"[*_]*(?i:speaker|spk)[ _]?(?:\d+|[A-Z])[*_]*$|\(({_NAME})\)\s|>+\s*({_NAME}):"),
    _Sign(_A_LABEL, rf"({_NAME})(?:\s+[-–—]+\s|\s?>)|([QA])\.\s", fewest=2, share=0.4),
    _Sign(_A_LABEL, r"([A-Za-z]+[\d_]\w*|[A-Z]{2,}(?=\s.*[a-z]))[\s:]", fewest=2, share=0.6),
)
# Compiling a sign takes far longer than ruling it out by something that it needs.
_NEEDED_FOR = {"a time": r"\d[:.,\s]+\d", "columns": r"[\t|;]|,\S"}
_ON_MOST_LINES = [sign._replace(share=max(sign.share, 0.6)) for sign in _SIGNS if sign.what != _A_LABEL]
_compiled = cache(re.compile)


def refuse_other_kind(path: object, text: str) -> None:
    """Raises a `ReadError` if a file opens as one of a kind that is not read."""
    for pattern, cause in _OTHER_KINDS.items():
        if _compiled(pattern, re.MULTILINE).search(text, 0, _OPENING_CHARACTERS):
            raise ReadError(path, cause)


class _Line(NamedTuple):
    text: str
    utterance: Utterance
    offset: int
    """In the utterance's text. Past 0, the line only continues an utterance."""


def refuse_structure(document: Document, flag: str, is_guess: bool) -> None:
    """Raises a `ReadError` if what was read is not all words. `flag` would have it read as it is.

    `is_guess` if its shape gave the format.
    """
    if not is_guess and any(tier.speaker for tier in document.tiers):
        return
    lines = list(islice(_lines(document), _LINES_THAT_TELL if is_guess else 20))
    texts = [line.text for line in lines]
    signs = _SIGNS if is_guess else [_Sign(_A_LABEL, rf"({_NAME}): ", fewest=2, share=0.9)]
    suspects = [(lines[number], sign.what) for sign in signs for number in _showing(sign, texts)[:1]]
    if is_guess:
        suspects += [(line, _A_LABEL) for line in (*_stray_labels(lines), *_lone_names(lines))]
    for (text, utterance, offset), what in suspects[:1]:
        cause = (
            f"`{text[:40]}` holds {what}, in a layout that no reader knows; describe the lines with"
            f" --layout PATTERN, or if all of it is speech, give {flag}"
        )
        raise document.source.error(cause, utterance.place.locate((offset, offset))[0])


def holds_structure(texts: Sequence[str], has_speakers: bool) -> bool:
    """Whether a layout has missed a field of its lines, which then shows in its texts.

    A sign on a few lines is no field: it may be markup, such as the pause `(0.5)` or a lengthened `so:`.
    """
    opening = uncoloured("\n".join(texts[:_LINES_THAT_TELL]))
    lines = [line[:200].strip() for line in opening.splitlines() if line.strip()]
    labels = () if has_speakers else (sign for sign in _SIGNS if sign.what == _A_LABEL)
    return any(_showing(sign, lines) for sign in labels) or any(
        _showing(sign, lines[:8]) for sign in _ON_MOST_LINES
    )


def _lines(document: Document) -> Iterator[_Line]:
    for utterance in document:
        for line in re.finditer(r"\S[^\r\n]*", utterance.text):
            yield _Line(line[0][:2000].rstrip(), utterance, line.start())


def _showing(sign: _Sign, lines: list[str]) -> list[int]:
    """The numbers of the lines with a sign, if there are enough to tell."""
    needed = _NEEDED_FOR.get(sign.what)
    if len(lines) < sign.fewest or (needed and not any(map(_compiled(needed).search, lines))):
        return []
    matches = list(map(_compiled(sign.pattern).match, lines))
    if len(lines) - matches.count(None) < max(sign.fewest, sign.share * len(lines)):
        return []
    found = {at: each.lastindex and each[each.lastindex] for at, each in enumerate(matches) if each}
    labels = Counter(found.values())
    comes_back = any(label is None or uses > 1 for label, uses in labels.items())
    on_every_line = len(found) == len(lines) > 1 and not any(" " in str(label) for label in labels)
    return list(found) if comes_back or on_every_line else []


def _stray_labels(lines: list[_Line]) -> list[_Line]:
    """Where a turn is a line or a paragraph, another that starts like a label is not part of the last."""
    further = [line for line in lines if line.offset]
    return [
        line
        for line in further
        if re.match(rf"{_LABEL}|{_NAME}; ", line.text)
        and (
            3 * len(further) <= len(lines) + 1
            or re.search(r"\n\s*\n\s*$", line.utterance.text[: line.offset])
        )
    ]


def _lone_names(lines: list[_Line]) -> list[_Line]:
    """Names on lines of their own, each above what that speaker said."""
    is_name = [bool(re.fullmatch(_NAME, line.text)) and line.text[-1] != "." for line in lines]
    names = [line for line, named in zip(lines, is_name, strict=True) if named]
    alternate = is_name[:1] == [True] and not is_name[-1] and (True, True) not in pairwise(is_name)
    return (
        names if alternate and 1 < len({line.text for line in names}) < len(names) >= len(lines) / 5 else []
    )
