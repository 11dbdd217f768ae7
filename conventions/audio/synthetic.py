"""Stand-in recordings whose every sound is at a known place, for examples and tests. Times are seconds."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

RATE = 8000

Samples = NDArray[np.float64]
Spans = Iterable[tuple[float, float]]


def noise(seconds: float, level: float = -65, seed: int = 0, rate: int = RATE) -> Samples:
    return np.random.default_rng(seed).normal(0, 10 ** (level / 20), round(seconds * rate))


def voice(seconds: float, spans: Spans, level: float = -22, seed: int = 1, rate: int = RATE) -> Samples:
    """A tone that swells and fades as syllables do in each of `spans`, and zeros elsewhere."""
    random = np.random.default_rng(seed)
    samples = np.zeros(round(seconds * rate))
    for start, end in spans:
        time = np.arange(round(start * rate), round(end * rate))
        knots = np.arange(time[0], time[-1] + rate, 0.06 * rate)
        loudness = np.interp(time, knots, random.uniform(-12, 3, len(knots)))
        samples[time] = np.sin(2 * np.pi * 300 * time / rate) * 10 ** ((level + 3 + loudness) / 20)
    return samples


def speech(seconds: float, spans: Spans, seed: int = 1, rate: int = RATE) -> Samples:
    """`voice` over a line's noise."""
    return noise(seconds, seed=seed, rate=rate) + voice(seconds, spans, seed=seed, rate=rate)
