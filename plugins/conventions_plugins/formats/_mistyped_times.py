"""Telling a mistyped time from a number that was said. It keeps either a time's mark or its digits."""

import re
from collections.abc import Sequence
from itertools import pairwise

_LIKE_CLOCK = r"[^:：]{0,5}[:：].*"
_LIKE_ANY_TIME = r"[^:：.,]{0,6}[:：.,].+|(?=.*[Ol])[\dOl]{3,}"
# `5:30pm`, `$100`, a heading's `Q3:`, and a number at a clause's end.
_SAID = r".*(?:(?:(?![OolIxX])[^\W\d]){2}|[ap]\.m).*|[$£€#\"“].*|[^0:][^:]*:|[\d,]+[.,?!%]+"
# `10:30?` and `3:16-18` are as likely said, so only their digits can tell.
_CLOCK_IN_PROSE = r"\d+:\d\d(?![.,]\d)[^\w:].*|\d:\d[.,!]"
_FEWEST_DIGITS = 3


def is_mistyped(cell: str, shape: str, column: Sequence[str], row: int) -> bool:
    """Whether `cell` is meant for a time that would come before this row of a column of times."""
    if re.fullmatch(_SAID, cell):
        return False
    is_marked = re.fullmatch(_LIKE_CLOCK if shape == "clock" else _LIKE_ANY_TIME, cell)
    if is_marked and not re.fullmatch(_CLOCK_IN_PROSE, cell):
        return True
    if sum(map(str.isdecimal, cell)) < _FEWEST_DIGITS:
        return False
    times = [0] * (row == 0) + list(map(_digits, column[max(row - 1, 0) : row + 1]))
    if row == len(column):
        # After the last, it may be as far on as the longest of the last few steps.
        last = map(_digits, column[-10:])
        times.append(times[0] + max((after - before for before, after in pairwise(last)), default=0))
    return times[0] <= _digits(cell) <= times[1]


def _digits(time: str) -> int:
    """`1:02` as 102. Such numbers are in the order of their times."""
    return int(re.sub(r"\D", "", time)[:30] or 0)
