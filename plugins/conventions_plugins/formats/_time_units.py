"""The unit of the times in a table or a manifest. It is converted where it is certain, and else refused."""

import re
from collections.abc import Sequence
from statistics import median

from conventions.api import SECOND, ReadError
from conventions_plugins.formats._rows import Rows

_MICROSECONDS_IN = {
    **dict.fromkeys(("s", "sec", "secs", "second", "seconds", "ss.msec", "hh:mm:ss.ms"), SECOND),
    **dict.fromkeys(("ms", "msec", "msecs", "millis", "milliseconds"), SECOND // 1000),
    **dict.fromkeys(("min", "mins", "minute", "minutes"), 60 * SECOND),
    **dict.fromkeys(("h", "hr", "hrs", "hour", "hours"), 3600 * SECOND),
}
# The two with periods are ELAN's, as in `Begin Time - ss.msec`.
UNITS = ("", *_MICROSECONDS_IN, "sample", "samples", "frame", "frames")
_UNIT = re.compile(r"(?:[(\[]\s*(?:in )?([^()\[\]]+?)\s*[)\]]|(?:[\s_-]|(?<=[a-z])(?=[A-Z]))([A-Za-z.:]+))$")
# Seconds for each five characters, which is about a word. Speech takes 0.3.
_SLOWEST_IN_WHOLE_NUMBERS, _SLOWEST = 8, 100
_FASTEST_SPEECH, _SLOWEST_SPEECH = 0.05, 3


def unit_of(heading: str, path: object) -> int | None:
    """The microseconds in the unit that a heading names, if it names one."""
    found = _UNIT.search(heading)
    name = (found[1] or found[2]).lower() if found else ""
    if not found or ":" in name or (found[2] and name not in UNITS):
        return SECOND if ":" in name else None
    if name not in _MICROSECONDS_IN:
        raise ReadError(path, f"`{heading}` cannot be turned into seconds; give the times in s, ms or min")
    return _MICROSECONDS_IN[name]


def scaled(times: list[int], unit: int | None) -> list[int]:
    """`times` were read as seconds."""
    return [round(time * unit / SECOND) for time in times] if unit and unit != SECOND else times


def in_seconds(rows: Rows, headings: Sequence[str], is_whispers: bool = False) -> Rows:
    """For times under headings that name no unit, and so were read as seconds."""
    paces = [
        (end - start) / SECOND / max(1, len(text) / 5)
        for start, end, text in zip(rows.starts[:500], rows.ends, rows.texts, strict=False)
        if text.strip() and end > start
    ]
    are_whole = not any(time % SECOND for time in (*rows.starts[:500], *rows.ends[:500]))
    slowest = _SLOWEST_IN_WHOLE_NUMBERS if are_whole and paces[4:] else _SLOWEST
    # In milliseconds, a transcript that ends before 500 would be too short to be one.
    if not paces or (pace := median(paces)) < slowest or max(rows.ends) < 500 * SECOND:
        return rows
    if is_whispers and are_whole and _FASTEST_SPEECH < pace / 1000 < _SLOWEST_SPEECH:
        starts, ends = (scaled(list(times), SECOND // 1000) for times in (rows.starts, rows.ends))
        return rows._replace(starts=starts, ends=ends)
    cause = (
        f"if the times are seconds, a word takes {pace:,.0f} s; name their unit in both headings,"
        f" as in `{headings[0]}_ms` or `{headings[0]}_s`"
    )
    raise rows.source.error(cause, rows.place(0).record[0])
