"""What the acoustic rules cost beside a bare decode, and the memory that ten hours take."""

import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import soundfile

import conventions
from benchmarks.audio_calls import RATE, build_call, write_call
from benchmarks.measure import CONVENTIONS, arguments, measure
from conventions.audio.synthetic import voice

ACOUSTIC = ["audio-length", "boundary-energy", "silence-padding", "silent-utterance", "speech-in-silence"]
CODINGS = {"sph": "ULAW", "wav": "PCM_16", "flac": "PCM_16"}
CALLS, SECONDS = 48, 360


def least_times(runs: int, *jobs: Callable[[], object]) -> list[float]:
    """Each job's best CPU time, from rounds in which they take turns."""
    best = [float("inf")] * len(jobs)
    for _ in range(runs):
        for index, job in enumerate(jobs):
            start = time.process_time()
            job()
            best[index] = min(best[index], time.process_time() - start)
    return best


def compare_with_decoding(folder: Path, call: Path, suffix: str, runs: int) -> None:
    folder.mkdir()
    files = [folder / f"sw{2001 + number}.{suffix}" for number in range(CALLS)]
    samples, _ = soundfile.read(call)
    soundfile.write(files[0], samples, RATE, CODINGS[suffix], format="NIST" if suffix == "sph" else None)
    for path in files:
        if path != files[0]:
            path.hardlink_to(files[0])
        conventions.segment(path, folder)

    def decode(dtype: str) -> None:
        for path in files:
            soundfile.read(path, dtype=dtype)

    floats, integers, rules = least_times(
        runs,
        lambda: decode("float64"),
        lambda: decode("int16"),
        lambda: conventions.check(folder, audio=folder, select=ACOUSTIC),
    )
    print(
        f"  {suffix} ({CODINGS[suffix]}): the acoustic rules take {rules:.2f} s, {rules / floats:.2f} times "
        f"soundfile.read ({rules / integers:.2f} times a read of bare 16-bit integers)"
    )


def ten_hours(folder: Path, call: Path) -> None:
    samples, _ = soundfile.read(call, dtype="int16")
    audio, output = folder / "long.wav", folder / "long"
    with soundfile.SoundFile(audio, "w", RATE, 2, "ULAW") as file:
        for _ in range(36_000 // SECONDS):
            file.write(samples)
    for command in (
        ["segment", audio, "-o", output],
        ["check", output, "--audio", audio, "--select", ",".join(ACOUSTIC), "--statistics"],
    ):
        cost = measure([CONVENTIONS, *command])
        print(f"  {command[0]} on 10 hours, two sides: {cost.megabytes:.0f} MB, {cost.wall:.1f} s")


def main() -> None:
    runs = arguments(__doc__).runs
    lengths = np.linspace(0.4, 3, 12).round(2)
    phrases = [voice(length, [(0, length)], seed=seed) for seed, length in enumerate(lengths)]
    with TemporaryDirectory() as name:
        folder = Path(name)
        call = folder / "call.wav"
        write_call(call, build_call(phrases, seed=1, noise_level=-60, seconds=SECONDS))
        print(f"\n{CALLS} two-sided calls of {SECONDS} s at {RATE} Hz, with echo; CPU time, best of {runs}")
        for suffix in CODINGS:
            compare_with_decoding(folder / suffix, call, suffix, runs)
        ten_hours(folder, call)


if __name__ == "__main__":
    main()
