"""Short excerpts of a recording, to draw or to play."""

import io
from typing import NamedTuple

import numpy as np
import soundfile
from numpy.typing import NDArray

from conventions.audio.decode import Decoder
from conventions.support.errors import ReadError


class Clip(NamedTuple):
    """One channel's samples, between -1 and 1, from `start` microseconds into the file."""

    samples: NDArray[np.float32]
    rate: int
    start: int

    def wav(self) -> bytes:
        """The clip as a 16-bit WAV file."""
        file = io.BytesIO()
        soundfile.write(file, self.samples, self.rate, "PCM_16", format="WAV")
        return file.getvalue()


def cut_clip(decoder: Decoder, channel: int, start: int, end: int) -> Clip:
    """The samples of `channel` (from 0) between two times in microseconds, cut to the file's length."""
    if channel not in range(decoder.channels):
        raise ReadError(decoder.path, f"the audio has no channel {channel + 1}")
    start = max(0, start)
    first, last = (round(time * decoder.rate / 1e6) for time in (start, max(start, end)))
    return Clip(decoder.read(first, last - first)[:, channel].copy(), decoder.rate, start)
