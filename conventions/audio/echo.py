"""Tell the other speaker's echo from a channel's own sound, by the two energy profiles alone.

An echo rises and falls with its source, a fixed time later and a fixed number of dB lower.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from conventions.audio.energy import Levels, quantile, spread

_MAX_DELAY = 60  # frames: a satellite hop
_SLOPE = 2  # frames over which a rise or fall is measured
_LOUD = 20.0  # dB over the source's floor
_AUDIBLE = 6.0  # dB over this channel's floor
_MOST_EVIDENCE = 1500
_LEAST_EVIDENCE = 20
_LEAST_LOSS = 3.0  # dB: a sound as loud as its supposed source is no echo
_MARGIN = 5.0  # dB: an echo path treats some frequencies better than others
_TAIL = 12  # frames for which an echo lingers
_DECAY = 1.5  # dB a frame, as in an ordinary room


def echo_frames(levels: Levels, floors: Levels, source: Levels, source_floors: Levels) -> NDArray[np.bool_]:
    """Which frames of `levels` hold nothing louder than the echo of `source`."""
    echoed = np.zeros(len(levels), bool)
    if path := _echo_path(levels, floors, source, source_floors):
        delay, gain = path
        sent = source[: len(source) - delay]
        ceiling = spread(sent, 1, 1)  # the delay is no whole number of frames
        for late in range(2, _TAIL):
            np.maximum(ceiling[late:], sent[:-late] - _DECAY * late, out=ceiling[late:])
        ceiling += min(gain + _MARGIN, 0)
        np.less(levels[delay:], ceiling, out=echoed[delay:])
    return echoed


def _echo_path(
    levels: Levels, floors: Levels, source: Levels, source_floors: Levels
) -> tuple[int, float] | None:
    """The delay in frames and the gain in dB of the echo, if there is one."""
    reach = _SLOPE + _MAX_DELAY + 1
    frames = np.flatnonzero((source > source_floors + _LOUD)[_SLOPE : max(0, len(source) - _MAX_DELAY)])
    if len(frames) < _LEAST_EVIDENCE:
        return None
    frames = frames[:: -(-len(frames) // _MOST_EVIDENCE)]
    sent, floor = source[frames + _SLOPE], floors[frames]
    sent_slopes = sent - np.maximum(source[frames], source_floors[frames] + _LOUD)
    heard = np.maximum(sliding_window_view(levels, reach)[frames], floor[:, None])
    heard_slopes = heard[:, _SLOPE:] - heard[:, :-_SLOPE]
    delay = int(np.einsum("f,fd->d", sent_slopes, heard_slopes).argmax())

    gains = heard[:, _SLOPE + delay] - sent
    evidence = (heard[:, _SLOPE + delay] > floor + _AUDIBLE) & (gains < -_LEAST_LOSS)
    count = int(evidence.sum())
    if count < _LEAST_EVIDENCE:
        return None
    # Signs, so that one sharp onset on both channels proves nothing.
    agreement = np.mean(np.sign(sent_slopes[evidence]) * np.sign(heard_slopes[evidence, delay]))
    by_chance = 0.1 + 3 / np.sqrt(count)
    return (delay, quantile(gains[evidence], 0.5)) if agreement > by_chance else None
