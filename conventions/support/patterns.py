"""Users' regular expressions, which must not be able to hang a run. Importing this adds to start-up."""

from collections.abc import Callable
from contextlib import suppress
from time import thread_time
from typing import TypeVar

import regex

Found = TypeVar("Found")

# A pattern that does not backtrack reads a hundred times as fast.
_CHARACTERS_A_SECOND = 100_000
# `regex` writes counted repeats out as it compiles, where no time-out can stop it.
_MOST_REPEATS = 100_000


def compiled(pattern: str, flags: int = 0) -> regex.Pattern[str]:
    """The pattern, whose methods take a `timeout`. A `ValueError` says what is wrong, after its name."""
    if _repeats(pattern) > _MOST_REPEATS:
        raise ValueError(f"asks for more than {_MOST_REPEATS:,} repeats")
    try:
        return regex.compile(pattern, flags)
    except (regex.error, RecursionError, ValueError) as error:
        raise ValueError(f"is not a regular expression: {error}") from None


def seconds_allowed(characters: int, least: float = 1.0) -> float:
    """The time-out for matching a text of this length."""
    return least + characters / _CHARACTERS_A_SECOND


def within(seconds: float, search: Callable[[float], Found]) -> Found:
    """What `search` gives, called with a time-out. Raises `TimeoutError` if it needs more processor time.

    The library's clock also runs while the process waits, on a busy machine or after Ctrl-Z.
    """
    # One time-out proves nothing: in a large program, a garbage collection takes seconds of processor time.
    with suppress(TimeoutError, MemoryError):
        return search(seconds / 10)
    timeout = seconds
    while True:
        started = thread_time()
        try:
            return search(timeout)
        except MemoryError:
            raise TimeoutError from None
        except TimeoutError:
            # Even on an idle machine, a process does not get all of the time.
            if thread_time() - started >= 0.8 * seconds:
                raise
            timeout *= 2


def matches_within(seconds: float, pattern: regex.Pattern[str], text: str) -> list[regex.Match[str]]:
    """All the matches, or a `TimeoutError` as from `within`."""
    return within(seconds, lambda timeout: list(pattern.finditer(text, timeout=timeout)))


def _repeats(pattern: str) -> int:
    """About how many copies the counted repeats of a pattern make, where nested ones multiply."""
    sizes, last = [0], 1
    for piece in regex.finditer(r"\\.|\{(\d{1,12})[\d,]*\}|.", pattern, regex.DOTALL):
        if piece[1]:
            sizes[-1] += last * int(piece[1])
        elif piece[0] == "(":
            sizes.append(0)
        else:
            last = max(sizes.pop(), 1) if piece[0] == ")" and len(sizes) > 1 else 1
            sizes[-1] += last
    return sum(sizes)
