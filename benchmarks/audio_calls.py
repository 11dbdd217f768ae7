"""Build two-sided calls from real speech, with clicks, breaths, hum and echo at known places."""

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import soundfile
from scipy import signal

RATE = 8000
NOISE_LEVELS = (-75, -65, -55, -45)  # dB of full scale; speech is at about -22

# The detector's constants were set on the first voices, and the published figures come from the second.
TUNING_VOICES = ("bank-agent", "bank-caller")
HELD_OUT_VOICES = ("sample",)


@dataclass
class Side:
    """One channel and the truth about it. Spans are in samples."""

    sound: np.ndarray  # everything but the steady noise
    noise: np.ndarray
    phrases: list[tuple[int, int]] = field(default_factory=list)
    noises: list[tuple[str, int, int]] = field(default_factory=list)


def level(samples: np.ndarray) -> float:
    return float(10 * np.log10(np.mean(np.square(samples)) + 1e-14))


def at_level(samples: np.ndarray, decibels: float) -> np.ndarray:
    return samples * 10 ** ((decibels - level(samples)) / 20)


def read_phrases(samples: Path, voices: tuple[str, ...]) -> list[np.ndarray]:
    """The transcribed phrases of the sample calls, at 8 kHz, less the quiet at their ends."""
    phrases = []
    for name in voices:
        audio, rate = soundfile.read(samples / "calls" / f"{name}.wav")
        audio = signal.resample_poly(audio, RATE, rate)
        for line in (samples / "calls" / f"{name}.stm").read_text().splitlines():
            start, end, text = line.split(maxsplit=5)[3:]
            if text != "[noise]":
                phrase = audio[int(float(start) * RATE) : int(float(end) * RATE)]
                audible = np.flatnonzero(np.abs(phrase) > np.abs(phrase).max() / 30)
                phrases.append(phrase[audible[0] : audible[-1]])
    return phrases


def build_call(phrases: list[np.ndarray], seed: int, noise_level: float, seconds: int = 120) -> list[Side]:
    """Two speakers take turns. Every second seed has echo, and every third has mains hum throughout."""
    random = np.random.default_rng(seed)
    length = seconds * RATE
    sides = [Side(np.zeros(length), _line_noise(random, length, noise_level, seed % 3 == 0)) for _ in "AB"]
    _take_turns(random, sides, phrases)
    voices = [side.sound.copy() for side in sides]
    for side, other in zip(sides, reversed(voices), strict=True):
        _add_noises(random, side, noise_level)
        if seed % 2:
            side.sound += _echo(random, other)
    return sides


def write_call(path: Path, sides: list[Side], subtype: str = "PCM_16") -> None:
    """Write the call, with a DC offset."""
    samples = np.stack([side.sound + side.noise + 0.002 for side in sides], axis=1)
    soundfile.write(
        path, samples.clip(-1, 1), RATE, subtype, format="NIST" if path.suffix == ".sph" else None
    )


def _band(samples: np.ndarray, low: float, high: float) -> np.ndarray:
    return signal.sosfilt(signal.butter(2, (low, high), "bandpass", fs=RATE, output="sos"), samples)


def _hum(random: np.random.Generator, length: int) -> np.ndarray:
    phase = 2 * np.pi * random.choice((50, 60)) * np.arange(length) / RATE
    return sum(np.sin(harmonic * phase + random.uniform(0, 6)) for harmonic in (1, 2, 3, 5))


def _line_noise(random: np.random.Generator, length: int, decibels: float, hums: bool) -> np.ndarray:
    noise = at_level(_band(random.normal(size=length), 150, random.uniform(1000, 3800)), 0)
    return at_level(noise + at_level(_hum(random, length), 0) if hums else noise, decibels)


def _take_turns(random: np.random.Generator, sides: list[Side], phrases: list[np.ndarray]) -> None:
    time, speaker = int(random.uniform(0, 3) * RATE), 0
    while True:
        side = sides[speaker]
        # A hurried turn has no pause long enough for two full buffers.
        longest_pause = random.choice((0.6, 2.2))
        time = max(time, side.phrases[-1][1] + RATE // 2 if side.phrases else 0)
        for _ in range(random.integers(1, 11)):
            phrase = at_level(phrases[random.integers(len(phrases))], random.uniform(-27, -19))
            end = time + len(phrase)
            if end > len(side.sound):
                return
            side.sound[time:end] += phrase
            side.phrases.append((time, end))
            time = end + int(random.uniform(0.3, longest_pause) * RATE)
        time, speaker = max(0, end + int(random.uniform(-0.8, 1.5) * RATE)), 1 - speaker


def _add_noises(random: np.random.Generator, side: Side, noise_level: float) -> None:
    for _ in range(len(side.sound) // RATE // 4):
        kind = str(random.choice(("click", "breath", "hum")))
        shortest, longest = {"click": (0.004, 0.02), "breath": (0.2, 0.5), "hum": (0.3, 1.0)}[kind]
        length = int(random.uniform(shortest, longest) * RATE)
        start = int(random.integers(len(side.sound) - length))
        taken = [*side.phrases, *(noise[1:] for noise in side.noises)]
        if all(start + length < first or last < start for first, last in taken):
            sound = _hum(random, length) if kind == "hum" else random.normal(size=length)
            if kind == "breath":
                sound = _band(sound, 500, 2500) * np.hanning(length) ** 0.5
            side.sound[start : start + length] += at_level(
                sound, min(-12, noise_level + random.uniform(12, 42))
            )
            side.noises.append((kind, start, start + length))


def _echo(random: np.random.Generator, voice: np.ndarray) -> np.ndarray:
    """`voice`, 10 to 30 dB down and up to 300 ms late, through a path that colours and smears it."""
    path = random.normal(size=160) * np.exp(-np.arange(160) / 20)
    echo = signal.fftconvolve(voice, np.pad(path, (int(random.uniform(0, 0.3) * RATE), 0)))[: len(voice)]
    return at_level(echo, level(voice) - random.uniform(10, 30))
