"""Choose utterance boundaries: the cheapest path through the quiet times of a channel's pauses.

Each quiet frame of a pause may end an utterance, start one, or both. A path pays for buffers that are
not the nominal length, for noise at its boundaries, for long pauses that it leaves inside an
utterance, and above all for an utterance that is too long.
"""

from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from conventions.audio.energy import spread
from conventions.audio.limits import Limits
from conventions.audio.track import Track
from conventions.support.progress import Progress

Times = NDArray[np.int64]
Costs = NDArray[np.float64]

# The prices follow the convention's priorities, least first.
_CUT = 0.5
_PER_DB = 0.15
_PER_SECOND_OF_PAUSE = 3.0
_NOT_QUIET = 8.0
_SHORT_BUFFER = 20.0
_LONG_BUFFER = 60.0
_TOO_LONG = 1e5

_FLUTTER = 4.0  # dB over the floor that cost nothing
_SURROUNDINGS = 15  # frames on either side whose noise counts: the gaps inside a phrase are shorter
_NEAR_SPEECH = 100  # frames; farther into a pause, one time in ten is choice enough


class Stretch(NamedTuple):
    start: int
    end: int
    is_speech: bool
    is_too_long: bool


@dataclass
class _Pause:
    """A pause's candidate times, and for each the best path that starts an utterance there."""

    times: Times
    costs: Costs
    silence_from: Times  # where the utterance before ended: the same time, or a silence earlier
    speech_from: Times  # where an utterance that ends at this time started


def choose_boundaries(track: Track, limits: Limits, progress: Progress) -> list[Stretch]:
    """Stretches of speech and of silence that account for all of `track`."""
    speech = track.speech.between(0, track.end)
    if not speech:
        return [Stretch(0, track.end, False, False)]
    edges = [0, *(time for stretch in speech for time in stretch), track.end]
    pauses: list[_Pause] = []
    for number in progress(range(len(speech) + 1), len(speech) + 1, "Segmenting"):
        start, end = edges[2 * number : 2 * number + 2]
        first, last = number == 0, number == len(speech)
        times, noise = _candidates(track, limits, start, end, first, last)
        if first:
            ended, speech_from = np.where(times == 0, 0.0, np.inf), times
        elif len(times):
            ended, speech_from = _end_utterance(pauses, times, limits)
            ended += _CUT + noise + _buffer_costs(times - start, times == track.end, limits)
        else:
            continue
        costs, silence_from = _add_silence(times, ended, noise, limits)
        if not last:
            costs += _buffer_costs(end - times, times == 0, limits)
        # Using this pause saves the price of leaving it inside an utterance.
        if not first and not last:
            costs -= _PER_SECOND_OF_PAUSE * max(0, end - start - 2 * limits.buffer + 200_000) / 1e6
        pauses.append(_Pause(times, costs, silence_from, speech_from))
    return _trace_back(pauses, track.end, limits)


def _candidates(
    track: Track, limits: Limits, start: int, end: int, first: bool, last: bool
) -> tuple[Times, Costs]:
    """The times in a pause where a boundary may go, and the price of the noise at each."""
    span = track.frames(start, end)
    levels = track.channel.levels[span] - track.channel.floors[span]
    offsets = np.arange(len(levels))
    times = track.times(offsets + span.start)
    allowed = (
        (spread(levels, 2, 1) < limits.boundary_level)
        & (times >= start + limits.least_buffer)
        & (times <= end - limits.least_buffer)
        & ((np.minimum(offsets, offsets[::-1]) <= _NEAR_SPEECH) | (offsets % 10 == 0))
    )
    surroundings = spread(levels, _SURROUNDINGS, _SURROUNDINGS)[allowed]
    times, noise = times[allowed], _PER_DB * np.clip(surroundings - _FLUTTER, 0, 30).astype(np.float64)
    noise += _NOT_QUIET * ~track.channel.quiet[span][allowed]
    if first:
        times, noise = np.append([0], times), np.append([0.0], noise)
    if last:
        times, noise = np.append(times, [track.end]), np.append(noise, [0.0])
    return times, noise


def _buffer_costs(buffers: Times, at_file_edge: NDArray[np.bool_], limits: Limits) -> Costs:
    seconds_off = np.abs(buffers - limits.buffer) / 1e6
    costs = np.where(buffers < limits.min_buffer, _SHORT_BUFFER * (1 + 4 * seconds_off), seconds_off)
    costs = np.where(buffers > limits.max_buffer, _LONG_BUFFER + seconds_off, costs)
    # At the file's edge there may be no room for a better buffer: this loses only to a regular one.
    edge_costs = np.where(buffers > limits.max_buffer, _SHORT_BUFFER / 2 + seconds_off, 0.0)
    return np.where(at_file_edge, edge_costs, costs)


def _end_utterance(pauses: list[_Pause], times: Times, limits: Limits) -> tuple[Costs, Times]:
    """The cheapest start for an utterance that ends at each of `times`."""
    oldest = len(pauses) - 1
    while oldest and pauses[oldest - 1].times[-1] >= times[0] - limits.max_utterance:
        oldest -= 1
    starts = np.concatenate([pause.times for pause in pauses[oldest:]])[::-1]
    costs = np.concatenate([pause.costs for pause in pauses[oldest:]])[::-1]
    in_reach = np.searchsorted(-starts, limits.max_utterance - times, side="right")
    best = _running_argmin(costs)[in_reach - 1]
    fitting = np.where(in_reach > 0, costs[best], np.inf)

    # Speech that cannot be cut runs from the pause just before it.
    nearest = int(pauses[-1].costs.argmin())
    too_long = pauses[-1].costs[nearest] + _TOO_LONG
    fits = fitting <= too_long
    return np.where(fits, fitting, too_long), np.where(fits, starts[best], pauses[-1].times[nearest])


def _add_silence(times: Times, ended: Costs, noise: Costs, limits: Limits) -> tuple[Costs, Times]:
    """The cheapest way to reach each of `times`: an utterance ends there, or a silence does."""
    earlier = np.searchsorted(times, times - limits.min_silence, side="right")
    best = _running_argmin(ended)[earlier - 1]
    after_silence = np.where(earlier > 0, ended[best] + noise, np.inf)
    direct = ended <= after_silence
    return np.where(direct, ended, after_silence), np.where(direct, times, times[best])


def _running_argmin(costs: Costs) -> NDArray[np.intp]:
    """For each place, where the least cost up to it is."""
    is_least = costs == np.minimum.accumulate(costs)
    return np.maximum.accumulate(np.where(is_least, np.arange(len(costs)), 0))


def _trace_back(pauses: list[_Pause], duration: int, limits: Limits) -> list[Stretch]:
    turns, time = [duration], duration
    for pause in reversed(pauses):
        if time >= pause.times[0]:
            speech_end = int(pause.silence_from[pause.times.searchsorted(time)])
            time = int(pause.speech_from[pause.times.searchsorted(speech_end)])
            turns += [speech_end, time]
    # Silence and speech take turns from the end, and a silence may have no length.
    spans = [(start, end, bool(n % 2)) for n, (end, start) in enumerate(pairwise(turns)) if end > start]
    return [
        Stretch(start, end, is_speech, is_speech and end - start > limits.max_utterance)
        for start, end, is_speech in reversed(spans)
    ]
