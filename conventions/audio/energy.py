"""The energy profile: one level for each 10 ms frame of each channel."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from conventions.audio.decode import Decoder
from conventions.support.errors import ReadError
from conventions.support.progress import Progress

Levels = NDArray[np.float32]

FRAMES_A_SECOND = 100

_BLOCK_SAMPLES = 1 << 17  # small enough to stay in the processor's cache
_LEAST_POWER = 1e-12


class Profile(NamedTuple):
    """Levels in dB of full scale, one row a channel."""

    levels: Levels
    frame_length: float
    duration: int


def measure(decoder: Decoder, progress: Progress) -> Profile:
    """Decode the whole file once."""
    hop = round(decoder.rate / FRAMES_A_SECOND)
    parts, length = [], 0
    size = max(1, _BLOCK_SAMPLES // decoder.channels // hop) * hop
    for block in progress(decoder.blocks(size), decoder.expected_length // size + 1, "Decoding"):
        parts.append(_frame_powers(block, hop))
        length += len(block)
    levels = np.concatenate(parts, axis=1)
    if not np.isfinite(levels.max()):
        raise ReadError(decoder.path, "the audio holds samples that are not finite numbers")
    levels /= hop * decoder.full_scale**2
    np.log10(np.maximum(levels, _LEAST_POWER, out=levels), out=levels)
    levels *= 10
    return Profile(levels, hop * 1e6 / decoder.rate, round(length * 1e6 / decoder.rate))


@np.errstate(invalid="ignore", over="ignore")  # `measure` reports samples that are not numbers
def _frame_powers(block: NDArray[Any], hop: int) -> Levels:
    """Each frame's sum of squares about its own mean, so that a DC offset adds nothing."""
    if missing := -len(block) % hop:
        block = np.pad(block, ((0, missing), (0, 0)), mode="symmetric")
    frames = np.ascontiguousarray(block.T, dtype=np.float32).reshape(block.shape[1], -1, hop)
    frames -= np.einsum("cfs->cf", frames)[..., None] / hop
    powers: Levels = np.einsum("cfs,cfs->cf", frames, frames)
    return powers


def quantile(values: Levels, share: float) -> float:
    """The value that `share` of `values` lie under; several times faster than `np.quantile`."""
    rank = int((len(values) - 1) * share)
    return float(np.partition(values, rank)[rank])


def spread(levels: Levels, before: int, after: int) -> Levels:
    """For each frame, the highest level from `before` frames earlier to `after` frames later."""
    highest = levels.copy()
    for shift in range(1, before + 1):
        np.maximum(highest[shift:], levels[:-shift], out=highest[shift:])
    for shift in range(1, after + 1):
        np.maximum(highest[:-shift], levels[shift:], out=highest[:-shift])
    return highest
