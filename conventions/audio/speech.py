"""Find the stretches of a channel that sound like speech: loud for long enough, with their soft edges."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from conventions.audio.energy import Levels, quantile

Frames = NDArray[np.intp]

_LEAST_SOUND = 6.0  # dB over the floor: more than the noise's own flutter
_LEAST_LOUD = 10.0
_SURELY_SOUND = 15.0
_SOFT_VOICE = 20.0
_LOUD_RANGE = 18.0  # dB under the channel's usual speech; breaths and smacks are softer still
_SOUND_RANGE = 40.0  # dB under it; no part of a word is softer
_SYLLABLE = 5  # frames: a click is shorter
_PHRASE = 70  # frames: a breath is shorter
_FLICKER = 2  # frames
_SOFT_EDGE = 30  # frames of softer sound that may belong to a word: a fricative, a fading vowel
_CLOSURE = 8  # frames of quiet before the burst of a final stop
_PAUSE = 20  # frames: no boundary fits in a shorter pause


class Activity(NamedTuple):
    """Stretches as their first frames and one past their last. Echo is in none of them."""

    speech: tuple[Frames, Frames]
    sound: tuple[Frames, Frames]
    loud: NDArray[np.bool_]


def find_activity(levels: Levels, floors: Levels, echo: NDArray[np.bool_]) -> Activity:
    """From each frame's level, its noise floor and whether it is only echo."""
    over = levels - floors
    over[echo] = 0
    audible = over > _LEAST_LOUD
    usual = quantile(levels[audible], 0.8) if audible.any() else 0
    loud = audible & (levels > usual - _LOUD_RANGE)
    in_range = levels > usual - _SOUND_RANGE
    sound = _runs((over > _SURELY_SOUND) | ((over > _LEAST_SOUND) & in_range))

    # A soft voice lasts longer than a breath. One that is only the edge of a loud sound is dealt with below.
    starts, ends = _join(*_runs((over > _SOFT_VOICE) & in_range), _CLOSURE + 1)
    for start, end in zip(*(edges[ends - starts >= _PHRASE] for edges in (starts, ends)), strict=True):
        if not loud[start:end].any():
            loud[start:end] = over[start:end] > _SOFT_VOICE

    starts, ends = _sustained(*_runs(loud))
    edge_starts, edge_ends = _join(*sound, _CLOSURE + 1)
    around = np.searchsorted(edge_starts, starts, side="right") - 1
    starts = np.maximum(edge_starts[around], starts - _SOFT_EDGE)
    ends = np.minimum(edge_ends[around], ends + _SOFT_EDGE)
    return Activity(_join(starts, ends, _PAUSE), _sustained(*sound), loud)


def _sustained(starts: Frames, ends: Frames) -> tuple[Frames, Frames]:
    starts, ends = _join(starts, ends, _FLICKER + 1)
    long_enough = ends - starts >= _SYLLABLE
    return starts[long_enough], ends[long_enough]


def _runs(mask: NDArray[np.bool_]) -> tuple[Frames, Frames]:
    edges = np.flatnonzero(np.diff(mask, prepend=False, append=False))
    return edges[::2], edges[1::2]


def _join(starts: Frames, ends: Frames, least_gap: int) -> tuple[Frames, Frames]:
    """Merge the runs that are less than `least_gap` frames apart."""
    if not len(starts):
        return starts, ends
    apart = starts[1:] - ends[:-1] >= least_gap
    return starts[np.append(True, apart)], ends[np.append(apart, True)]
