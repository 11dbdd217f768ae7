"""Real transcripts and word files, against audio made to fit their word times."""

import shutil
from collections import Counter

import pytest

import conventions
from conventions.audio.synthetic import RATE, noise, speech
from tests.audio.sounds import write

TIMING = ["word-alignment", "gap", "overlap", "reversed-times", "short-silence", "long-utterance"]


def side_with_clicks(words, seed):
    """Sound under each word, and a click on every third boundary."""
    rows = [line.split() for line in words.read_text().splitlines()]
    timed = [(float(start), float(end)) for _, start, end, text in rows if text != "[silence]"]
    samples = speech(float(rows[-1][2]), [(start, end) for start, end in timed if end - start > 0.001], seed)
    for end in list({name: float(end) for name, _, end, _ in rows}.values())[1:-1:3]:
        samples[int(end * RATE) - 80 : int(end * RATE) + 80] += noise(0.02, -30)
    return samples


@pytest.mark.parametrize("call", ["3909", "3966"])
def test_moving_boundaries_breaks_nothing_else(data, tmp_path, call):
    folder = shutil.copytree(data / "switchboard" / call[:2] / call, tmp_path / call)
    sides = [side_with_clicks(path, seed) for seed, path in enumerate(sorted(folder.glob("*-word.text")))]
    audio = write(tmp_path / f"sw0{call}.sph", *sides, subtype="ULAW")
    rules = [*TIMING, "boundary-energy", "audio-length", "speech-in-silence", "silent-utterance"]

    before = Counter(each.rule for each in conventions.check(folder, audio=audio, select=rules))
    after = Counter(each.rule for each in conventions.fix(folder, unsafe=True, audio=audio, select=rules))
    assert before["boundary-energy"] > 20 and after["boundary-energy"] < before["boundary-energy"] / 5
    assert after <= before
    assert before["audio-length"] == before["speech-in-silence"] == before["silent-utterance"] == 0
