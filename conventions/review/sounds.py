"""The waveform and the clip of an acoustic finding."""

from base64 import b64encode
from collections.abc import Mapping
from typing import Any

import numpy as np

from conventions.audio.clips import Clip, read_clip
from conventions.model.time import SECOND, microseconds

_SECONDS_AROUND = 1.5
_HIGHEST_RATE = 16_000
_PEAKS = 400
# Below this the drawing stops magnifying, so that a quiet line does not look like speech.
_QUIETEST_FULL_SCALE = 0.1


def clip_of(details: Mapping[str, Any], edges: tuple[float | None, float | None]) -> dict[str, Any] | None:
    """`edges` are the utterance's times. Those returned are the transcript's too, not the audio's."""
    time, suggested, offset = details["time"], details.get("suggested"), details.get("offset", 0)
    times = [time] if suggested is None else [time, suggested]
    window = microseconds(min(times) - _SECONDS_AROUND), microseconds(max(times) + _SECONDS_AROUND)
    clip = read_clip(details["audio"], details.get("channel", 0), *window)
    if not len(clip.samples):
        return None
    start = clip.start / SECOND - offset
    at_edge = (edge for edge in edges if edge is not None and microseconds(edge + offset - time) == 0)
    return {
        "start": start,
        "end": start + len(clip.samples) / clip.rate,
        "boundary": next(at_edge, None),
        "suggested": None if suggested is None else suggested - offset,
        "peaks": _peaks(clip),
        "wav": b64encode(_narrowed(clip).wav()).decode(),
    }


def _peaks(clip: Clip) -> list[int]:
    """Heights out of 100. Their square roots, since a boundary's noise is far quieter than speech."""
    sizes = np.abs(np.nan_to_num(clip.samples - clip.samples.mean()))
    peaks = np.maximum.reduceat(sizes, np.arange(_PEAKS) * len(sizes) // _PEAKS)
    heights: list[int] = (95 * np.sqrt(peaks / max(peaks.max(), _QUIETEST_FULL_SCALE))).astype(int).tolist()
    return heights


def _narrowed(clip: Clip) -> Clip:
    """At a rate that is enough for speech, so that more clips fit."""
    if clip.rate <= _HIGHEST_RATE:
        return clip
    length = max(1, len(clip.samples) * _HIGHEST_RATE // clip.rate)
    samples = np.fft.irfft(np.fft.rfft(clip.samples), length) * length / len(clip.samples)
    return clip._replace(samples=samples.clip(-1, 1).astype(np.float32), rate=_HIGHEST_RATE)
