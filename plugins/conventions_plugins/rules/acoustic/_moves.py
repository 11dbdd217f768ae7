"""A tier's boundaries, and where each could move without harm to the utterances on either side."""

from collections.abc import Iterator
from functools import cached_property
from operator import le
from typing import NamedTuple

from conventions.api import Limits, Tier, Track
from conventions_plugins.rules.acoustic._speech import spoken_period

# A loud stretch no longer than this may be a cough or a knock.
_LONGEST_NOISE = 600_000


class Boundary(NamedTuple):
    """The end of the utterance at index `before`, the start of the next, or both."""

    time: int
    before: int
    ends_one: bool
    starts_one: bool


def boundaries(tier: Tier) -> Iterator[Boundary]:
    yield Boundary(tier.starts[0], -1, False, True)
    for index, (end, start) in enumerate(zip(tier.ends, tier.starts[1:], strict=False)):
        yield Boundary(end, index, True, start == end)
        if start != end:
            yield Boundary(start, index, False, True)
    yield Boundary(tier.ends[-1], len(tier) - 1, True, False)


class Mover:
    """Ask about boundaries in order: each answer is legal whether or not the last one is taken."""

    def __init__(self, tier: Tier, audio: Track, limits: Limits, reach: int) -> None:
        self._tier, self._audio, self._limits, self._reach = tier, audio, limits, reach
        self._moved: dict[int, int] = {}

    def quiet_place(self, boundary: Boundary) -> int | None:
        if not self._in_order:
            return None
        earliest, latest = self._legal_range(boundary)
        for first, last in self._ranges_that_keep_the_words(boundary):
            quiet = self._audio.nearest_quiet(
                boundary.time, max(earliest, first), min(latest, last), self._limits.least_buffer
            )
            if quiet is not None:
                self._moved[boundary.time] = quiet
                return quiet
        return None

    @cached_property
    def _in_order(self) -> bool:
        tier = self._tier
        return min(tier.durations) >= 0 and all(map(le, tier.ends, tier.starts[1:]))

    def _legal_range(self, boundary: Boundary) -> tuple[int, int]:
        tier, (time, before, ends_one, starts_one) = self._tier, boundary
        earliest, latest = max(0, time - self._reach), min(time + self._reach, self._audio.end)
        if ends_one:
            shortest, longest = self._lengths(before)
            starts = self._as_is_and_moved(tier.starts[before])
            earliest, latest = max(earliest, max(starts) + shortest), min(latest, min(starts) + longest)
        elif before >= 0:
            earliest = max(earliest, *self._as_is_and_moved(tier.ends[before]))
        if starts_one:
            shortest, longest = self._lengths(before + 1)
            end = tier.ends[before + 1]
            earliest, latest = max(earliest, end - longest), min(latest, end - shortest)
        elif before + 1 < len(tier):
            latest = min(latest, tier.starts[before + 1])
        for start, end in self._audio.other_speakers.between(earliest, latest):
            earliest = max(earliest, min(end, time)) if start < time else earliest
            latest = min(latest, max(start, time)) if end > time else latest
        return earliest, latest

    def _as_is_and_moved(self, time: int) -> tuple[int, int]:
        return time, self._moved.get(time, time)

    def _lengths(self, index: int) -> tuple[int, int]:
        """How short and how long an utterance may become. One that breaks a limit may get no worse."""
        length = self._tier.durations[index]
        if self._tier.silent[index]:
            return min(length, self._limits.min_silence), length + 2 * self._reach
        return min(length, 2 * self._limits.least_buffer), max(length, self._limits.max_utterance)

    def _ranges_that_keep_the_words(self, boundary: Boundary) -> Iterator[tuple[int, int]]:
        """The safest range first."""
        tier, (time, before, ends_one, starts_one) = self._tier, boundary
        speaks_before = ends_one and not tier.silent[before]
        speaks_after = starts_one and not tier.silent[before + 1]
        for may_drop_a_noise in (False, True):
            # A sound that both utterances claim may be either's.
            is_shared = speaks_before and speaks_after
            gives_up = self._reach * 2 if is_shared else _LONGEST_NOISE * may_drop_a_noise
            yield (
                self._edge_kept(before, 1, gives_up) if speaks_before else time - self._reach,
                self._edge_kept(before + 1, 0, gives_up) if speaks_after else time + self._reach,
            )

    def _edge_kept(self, index: int, edge: int, gives_up: int) -> int:
        """The start (`edge` 0) or end (1) of what an utterance must keep when that boundary moves."""
        if words := spoken_period(self._tier[index]):
            return words[edge]
        bounds = self._tier.starts[index], self._tier.ends[index]
        speech = sorted(self._audio.speech.between(*bounds), reverse=edge == 1)
        if len(speech) > 1 and _is_cut_and_short(speech[0], bounds[edge], gives_up):
            speech.pop(0)
        return min(max(speech[0][edge], bounds[0]), bounds[1]) if speech else bounds[1 - edge]


def _is_cut_and_short(period: tuple[int, int], time: int, longest: int) -> bool:
    return period[0] <= time <= period[1] and period[1] - period[0] <= longest
