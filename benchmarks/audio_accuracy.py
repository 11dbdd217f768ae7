"""The accuracy figures of docs/audio.md: python -m benchmarks.audio_accuracy DATA

Everything is judged through `conventions.check` and `conventions.segment`, against a truth that comes
from the samples themselves and from how each call was built, never from the product's energy profile.
"""

from collections import Counter
from collections.abc import Iterable
from itertools import chain, pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import soundfile

import conventions
from benchmarks import audio_calls
from benchmarks.audio_calls import NOISE_LEVELS, RATE, Side, level
from benchmarks.measure import arguments

LOUD, QUIET = 30, 6  # dB over the floor
HELD_OUT_SEEDS = range(1000, 1012)

RULES = [
    *("reversed-times", "first-start", "gap", "overlap", "utterance-id", "empty-utterance", "short-silence"),
    *("adjacent-silence", "long-utterance", "speech-rate", "audio-length", "boundary-energy"),
    *("speech-in-silence", "silent-utterance", "silence-padding"),
]

# Where each real call has nothing but its noise, read off its waveform, in seconds.
REAL_NOISE = {"bank-agent": (7.84, 7.92), "bank-caller": (0.5, 12.0), "sample": (4.5, 5.5)}


def check_rows(audio: Path, side: str, rows: Iterable[tuple[float, float, str]], rule: str) -> list:
    lines = [f"call1{side}-{n:05} {start:.6f} {end:.6f} {text}" for n, (start, end, text) in enumerate(rows)]
    with TemporaryDirectory() as folder:
        transcript = Path(folder, f"call1{side}-trans.text")
        transcript.write_text("\n".join(lines))
        return conventions.check(transcript, audio=audio, select=[rule])


def count_flags(counts: Counter, audio: Path, side: str, placed: dict[float, str]) -> None:
    """Make each of `placed` a boundary, and count by its kind those that are flagged."""
    rows = [(*span, "[noise]") for span in pairwise([0, *sorted(placed), soundfile.info(audio).duration])]
    flagged = {finding.end for finding in check_rows(audio, side, rows, "boundary-energy")}
    for time, kind in placed.items():
        counts[kind, "placed"] += 1
        counts[kind, "flagged"] += time in flagged


def place_boundaries(samples: np.ndarray, rate: int, floor: float, places: np.ndarray) -> dict[int, bool]:
    """Those of `places` whose 10 ms are loud (True), or whose 50 ms are quiet (False)."""
    near, around = rate // 200, rate // 40
    placed = {}
    for place in places[(places > 2 * around) & (places < len(samples) - 2 * around)].tolist():
        if level(samples[place - near : place + near]) >= floor + LOUD:
            placed[place] = True
        elif level(samples[place - around : place + around]) <= floor + QUIET:
            placed[place] = False
    return placed


def count_segments(counts: Counter, audio: Path, phrases: list[list[tuple[float, float]]]) -> None:
    with TemporaryDirectory() as folder:
        segments = conventions.segment(audio, folder)
        findings = conventions.check(folder, audio=audio, select=RULES)
    counts["segment", "utterances"] += sum(each.is_speech for each in segments)
    counts["segment", "NEEDS_REVIEW"] += sum(each.needs_review for each in segments)
    counts["segment", "findings"] += len(findings)
    counts.update(("segment", finding.rule) for finding in findings)
    for channel, spoken in enumerate(phrases):
        speech = [each for each in segments if each.is_speech and each.channel == channel]
        counts["segment", "phrases"] += len(spoken)
        counts["segment", "phrases cut or left out"] += sum(
            not any(each.start <= start and end <= each.end for each in speech) for start, end in spoken
        )


def count_echo(counts: Counter, audio: Path, sides: list[Side]) -> None:
    """Mark as silence all but a side's own sounds, where only echo can be found; then each of its phrases."""
    for name, side in zip("AB", sides, strict=True):
        own = sorted([*side.phrases, *(noise[1:] for noise in side.noises)])
        between = np.reshape([0, *chain(*own), len(side.sound)], (-1, 2))
        counts["echo", "phrases echoed"] += len(side.phrases)
        for what, spans in (("taken for speech", between), ("own phrases found", side.phrases)):
            rows = [(start / RATE, end / RATE, "[silence]") for start, end in spans]
            counts["echo", what] += len(check_rows(audio, name, rows, "speech-in-silence"))


def real_calls(samples: Path) -> Counter:
    counts: Counter = Counter()
    for name, (start, end) in REAL_NOISE.items():
        audio = samples / "calls" / f"{name}.wav"
        signal, rate = soundfile.read(audio)
        floor = level(signal[int(start * rate) : int(end * rate)])
        placed = place_boundaries(
            signal, rate, floor, np.random.default_rng(0).integers(len(signal), size=2000)
        )
        count_flags(
            counts,
            audio,
            "A",
            {round(at / rate, 6): "any sound" if loud else "quiet" for at, loud in placed.items()},
        )
        count_segments(counts, audio, [])
    return counts


def built_calls(samples: Path, noise_level: int, seeds: range, voices: tuple[str, ...]) -> Counter:
    counts: Counter = Counter()
    phrases = audio_calls.read_phrases(samples, voices)
    with TemporaryDirectory() as folder:
        audio = Path(folder, "call1.wav")
        for seed in [seed - 120 * noise_level for seed in seeds]:
            sides = audio_calls.build_call(phrases, seed, noise_level)
            audio_calls.write_call(audio, sides)
            for name, side in zip("AB", sides, strict=True):
                count_flags(counts, audio, name, _boundaries_in(side, noise_level, seed))
            count_segments(counts, audio, [np.divide(side.phrases, RATE).tolist() for side in sides])
            if seed % 2:
                count_echo(counts, audio, sides)
    return counts


def _boundaries_in(side: Side, noise_level: int, seed: int) -> dict[float, str]:
    random = np.random.default_rng(seed)
    spans = [*side.noises, *(("speech", *span) for span in side.phrases)]
    aimed = [random.integers(start, end) for _, start, end in side.noises]
    places = np.concatenate([aimed, random.integers(len(side.sound), size=300)])
    return {
        at / RATE: next((kind for kind, start, end in spans if start <= at < end), "echo")
        if loud
        else "quiet"
        for at, loud in place_boundaries(side.sound + side.noise, RATE, noise_level, places).items()
    }


def boundary_totals(counts: Counter) -> tuple[tuple[int, int], tuple[int, int]]:
    """(flagged, placed) in sounds, and in quiet."""
    quiet = counts["quiet", "flagged"], counts["quiet", "placed"]
    flagged, placed = (
        sum(n for (_, what), n in counts.items() if what == each) for each in ("flagged", "placed")
    )
    return (flagged - quiet[0], placed - quiet[1]), quiet


def _show(title: str, counts: Counter) -> None:
    print(f"{title}: flagged in a sound %d of %d, in quiet %d of %d" % sum(boundary_totals(counts), ()))
    for subject in sorted({subject for subject, _ in counts}):
        print(
            f"  {subject}:", ", ".join(f"{what} {n}" for (each, what), n in counts.items() if each == subject)
        )


def main() -> None:
    samples = arguments(__doc__).data / "samples"
    _show("real calls", real_calls(samples))
    for noise_level in NOISE_LEVELS:
        counts = built_calls(samples, noise_level, HELD_OUT_SEEDS, audio_calls.HELD_OUT_VOICES)
        _show(f"built calls, noise at {noise_level} dB", counts)


if __name__ == "__main__":
    main()
