"""Small synthetic recordings whose every sound is at a known place."""

import numpy as np
import soundfile

RATE = 8000


def noise(seconds, level=-65, seed=0, rate=RATE):
    return np.random.default_rng(seed).normal(0, 10 ** (level / 20), round(seconds * rate))


def voice(seconds, spans, level=-22, seed=1, rate=RATE):
    """Syllables of uneven length and loudness in each of `spans`, and zeros elsewhere."""
    random = np.random.default_rng(seed)
    samples = np.zeros(round(seconds * rate))
    for start, end in spans:
        time = np.arange(round(start * rate), round(end * rate))
        knots = np.arange(time[0], time[-1] + rate, 0.06 * rate)
        loudness = np.interp(time, knots, random.uniform(-12, 3, len(knots)))
        samples[time] = np.sin(2 * np.pi * 300 * time / rate) * 10 ** ((level + 3 + loudness) / 20)
    return samples


def speech(seconds, spans, seed=1, rate=RATE):
    return noise(seconds, seed=seed, rate=rate) + voice(seconds, spans, seed=seed, rate=rate)


def write(path, *channels, rate=RATE, **options):
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.suffix == ".sph":
        options["format"] = "NIST"
    soundfile.write(path, np.stack(channels, axis=1), rate, **options)
    return path
