"""The cues of an SRT or WebVTT file: their times, and the lines of text under each."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from conventions.model.source import Source
from conventions.model.time import SECOND
from conventions.support.errors import ReadError

# Some makers leave out the minutes too while they are 0, as in `7.380`.
_CLOCK = r"((?:(?:(\d{1,4}):)?([0-5]?\d):|(?=\d\d?\.\d{3}))([0-5]?\d)(?:(?:[.,]|:(?=\d{3}))(\d{1,6}))?)"
_HAS_LOST_ITS_MINUTES = r"\d+:[\d:.,]*+\s*+-->\s*+\d++\."
TIMING = re.compile(
    rf"\s*+(?!{_HAS_LOST_ITS_MINUTES}){_CLOCK}\s*-->\s*{_CLOCK}(?:\s+(?:[\w-]+:\S+\s*)*)?", re.ASCII
)
"""Groups 1 and 6 are the two times. Settings such as `align:start` may follow them."""
_BROKEN_TIMING = re.compile(
    r"\s*[\d:.,]*\d\s*-->|\s*-->\s*\d|\W*\d+:\d\d[:.,]\d[\d:.,]*+(?:[-–—>\s]+\d+:\d|\s*[-–—>]+\s*$)"
)
# Where files were joined, a byte-order mark stands before it.
_is_number = re.compile(r"[\s\ufeff]*\d+\s*").fullmatch
_OTHER_BLOCK = re.compile(r"(?:NOTE|STYLE|REGION)(?:\s|$)")
# If the file before had no last line end, the header follows its last word.
_JOINED_HEADER = re.compile(r"WEBVTT(?<![ \t>]WEBVTT)(?:[ \t]*+(?![^\r\n])| - | FILE)")
_EXAMPLE = "00:01:02.500 --> 00:01:04.000"


class Cue(NamedTuple):
    timing: int
    """The number of the line with its times, from 0."""
    start: int
    end: int
    lines: list[int]
    """The numbers of its lines of text."""


def cues_of(source: Source, is_vtt: bool) -> tuple[list[Cue], list[str]]:
    """The cues, and the words of a title above them. Raises a `ReadError` for a line that is out of place."""
    lines = source.lines
    timings = [
        (n, found) for n, line in enumerate(lines) if "-->" in line and (found := TIMING.fullmatch(line))
    ]
    has_header = source.text.lstrip()[:6].upper() == "WEBVTT"
    is_vtt = is_vtt or has_header
    if timings and (joined := _JOINED_HEADER.search(source.text, source.text.index("-->"))):
        cause = "a second file starts here; split them, or remove this header if their times share a clock"
        raise source.error(cause, joined.start())
    following = [number for number, _ in timings] + [len(lines)]
    above = list(_text_lines(source, -1, following[0], is_vtt))
    if above and not timings and not has_header:
        raise ReadError(source.path, f"holds no cue, which has times as in `{_EXAMPLE}`", above[0] + 1)
    cues = []
    for (number, timing), end in zip(timings, following[1:], strict=True):
        body = lines[number + 1 : end]
        # Nearly all have their text, a blank line, and perhaps the next cue's number.
        size = len(body) - (2 if body and body[-1].isdigit() else 1)
        if size > 0 and not body[size] and all(map(_is_plain, body[:size])):
            own = list(range(number + 1, number + 1 + size))
        else:
            own = list(_text_lines(source, number, end, is_vtt))
        parts = timing.groups("0")
        cues.append(Cue(number, _time(*parts[1:5]), _time(*parts[6:]), own))
    # WebVTT's header says nothing that is spoken.
    return cues, [] if has_header else [word for number in above for word in lines[number].split()]


_is_plain = re.compile(r"[^\s\d\ufeff]").match


def _time(hours: str, minutes: str, seconds: str, fraction: str) -> int:
    return ((int(hours) * 60 + int(minutes)) * 60 + int(seconds)) * SECOND + int(fraction.ljust(6, "0"))


def _text_lines(source: Source, timing: int, end: int, is_vtt: bool) -> Iterator[int]:
    """Those between two lines of times that are the first cue's text."""
    lines = source.lines
    numbers = [number for number in range(timing + 1, end) if lines[number].strip()]
    if numbers and end < len(lines) and _names_next_cue(lines, numbers[-1], timing, end, is_vtt):
        numbers.pop()
    is_text = True
    for number in numbers:
        line, opens_block = lines[number], number > 0 and not lines[number - 1]
        is_adrift = opens_block and number != numbers[0] and not _is_above_times(lines, number)
        if is_vtt and opens_block and _OTHER_BLOCK.match(line):
            is_text = False
        elif _BROKEN_TIMING.match(line):
            raise ReadError(source.path, f"expected a cue's times, as in `{_EXAMPLE}`", number + 1)
        elif is_adrift and _is_number(line):
            raise ReadError(source.path, f"this cue has no times, as in `{_EXAMPLE}`", number + 1)
        elif is_adrift and is_vtt:
            cause = "this text is in no cue; remove the blank line above it, or give it times"
            raise ReadError(source.path, cause, number + 1)
        elif is_text:
            yield number


def _names_next_cue(lines: list[str], number: int, timing: int, end: int, is_vtt: bool) -> bool:
    """Whether the last line with anything on it, between two lines of times, is a cue's number or name."""
    is_apart = not number or not lines[number - 1].strip()
    if _is_number(lines[number]):
        return (
            number == end - 1 or (is_apart and any(map(str.strip, lines[timing + 1 : number]))) or timing < 0
        )
    return is_vtt and is_apart and number == end - 1 and number > 0


def _is_above_times(lines: list[str], number: int) -> bool:
    """Whether the line below is meant for a cue's times, and so is the one at fault."""
    return number + 1 < len(lines) and bool(_BROKEN_TIMING.match(lines[number + 1]))
