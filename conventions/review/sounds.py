"""The waveform and the clip of an acoustic finding."""

from base64 import b64encode
from collections.abc import Mapping, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np

from conventions.audio.decode import Clip, Decoder, open_audio
from conventions.model.time import SECOND, microseconds
from conventions.review.rows import FindingRow
from conventions.support.errors import ReadError

_SECONDS_AROUND = 1.5
_HIGHEST_RATE = 16_000
_PEAKS = 400
_NO_ROOM = "the page has no room for more"
# Below this the drawing stops magnifying, so that a quiet line does not look like speech.
_QUIETEST_FULL_SCALE = 0.1


def add_clips(rows: Sequence[FindingRow], room: float) -> int:
    """Give each row its clip until `room` bytes are used. Returns how many then go without."""
    for row in rows:
        row.shown["no_clip"] = _NO_ROOM
    for path, group in groupby(rows, lambda row: row.details["audio"]):
        if room <= 0:
            break
        its_rows = list(group)
        try:
            with open_audio(Path(path)) as decoder:
                for row in its_rows:
                    clip = clip_of(decoder, row.details, (row.shown["start"], row.shown["end"]))
                    room -= len(clip["wav"]) if clip else 0
                    if room < 0:
                        break
                    row.shown.update(clip=clip, no_clip=None if clip else "the audio ends before this place")
        except ReadError as error:
            for row in its_rows:
                row.shown.update(clip=None, no_clip=error.cause)
    return sum(row.shown["no_clip"] == _NO_ROOM for row in rows)


def clip_of(
    decoder: Decoder, details: Mapping[str, Any], edges: tuple[float | None, float | None]
) -> dict[str, Any] | None:
    """`edges` are the utterance's times. Those returned are the transcript's too, not the audio's."""
    time, suggested, offset = details["time"], details.get("suggested"), details.get("offset", 0)
    times = [time] if suggested is None else [time, suggested]
    window = microseconds(min(times) - _SECONDS_AROUND), microseconds(max(times) + _SECONDS_AROUND)
    clip = decoder.clip(details.get("channel", 0), *window)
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
