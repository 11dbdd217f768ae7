import json
import subprocess
import sys

import numpy as np
import pytest

import conventions
from conventions.audio.synthetic import RATE, noise, speech, voice
from tests.audio.sounds import transcript, write

TALK = [(0.5, 2.5), (5.5, 7.5)]
RIGHT = [(3, "so we went"), (5, "[silence]"), (8, "home again")]
ACOUSTIC = ["audio-length", "boundary-energy", "silence-padding", "silent-utterance", "speech-in-silence"]


def click(samples, time, level=-30, seconds=0.01):
    start = round((time - seconds / 2) * RATE)
    samples[start : start + round(seconds * RATE)] += noise(seconds, level)
    return samples


@pytest.fixture
def check(tmp_path):
    def run(samples, rows, *rules):
        audio = write(tmp_path / "sw01001.sph", *(samples if isinstance(samples, list) else [samples]))
        return conventions.check(transcript(tmp_path, *rows), audio=audio, select=rules or ACOUSTIC)

    return run


def test_a_right_transcript_passes(check):
    assert check(speech(8, TALK), RIGHT) == []


def test_a_plain_check_loads_no_numpy(tmp_path):
    path = transcript(tmp_path, *RIGHT)
    code = f"import conventions, sys; conventions.check({str(path)!r}); sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_an_utterance_that_outlasts_the_audio(check):
    (finding,) = check(speech(5, [(0.5, 4.5)]), [(5.2, "so we went")])
    assert finding.rule == "audio-length" and finding.message.startswith("ends 0.20 s after the audio")
    assert finding.fix.replacement == "5.00"


def test_a_transcript_that_stops_early(check):
    (finding,) = check(speech(20, TALK), RIGHT)
    assert finding.message.startswith("ends 12.00 s before the audio") and finding.fix is None


@pytest.mark.parametrize(("level", "flagged"), [(-35, True), (-45, False)])
def test_boundary_in_a_click(check, level, flagged):
    assert len(check(click(speech(8, TALK), 3, level), RIGHT)) == flagged


def test_boundary_finding_says_how_loud_and_where_to_go(check):
    (finding,) = check(click(speech(8, TALK), 3, seconds=0.04), RIGHT)
    details = finding.details
    assert details["decibels"] == pytest.approx(35, abs=1.5) and details["audio"].endswith("sw01001.sph")
    assert (details["channel"], details["time"], abs(details["suggested"] - 3) < 0.1) == (0, 3, True)
    assert (
        f"{details['decibels']} dB" in finding.message and f"{details['suggested']:.2f} s" in finding.message
    )
    assert finding.fix.safety == "unsafe"


def test_fix_moves_both_utterances_and_the_word_file(tmp_path, cli):
    write(tmp_path / "audio/sw01001.wav", click(speech(8, TALK), 3, seconds=0.1))
    path = transcript(tmp_path, (3, "so"), (5, "[silence]"), (8, "home"))
    quiet = "[silence]"
    rows = [(1, 0.5, quiet), (1, 2.5, "so"), (1, 3, quiet), (2, 5, quiet), (3, 7.5, "home"), (3, 8, quiet)]
    words = transcript(tmp_path, *rows, kind="word")
    command = ["check", path, "--audio", "audio", "--select", "boundary-energy,word-alignment,gap,overlap"]
    before = path.read_text(), words.read_text()
    assert cli(*command, "--fix").returncode == 1 and path.read_text() == before[0]
    assert cli(*command, "--fix", "--unsafe-fixes").returncode == 0
    moved = path.read_text().split()[2]
    assert 0.05 < abs(float(moved) - 3) < 0.15
    assert (path.read_text(), words.read_text()) == tuple(text.replace("3.000000", moved) for text in before)


def test_fix_never_hands_speech_to_a_silence(check):
    rows = [(2.1, "so we went"), (5, "[silence]"), (8, "home")]
    (finding,) = check(speech(8, [(0.5, 1.4), (2, 3), (5.5, 7.5)]), rows, "boundary-energy")
    assert finding.details["suggested"] == pytest.approx(3.1, abs=0.03)


def test_fixes_together_keep_a_silence_long_enough(tmp_path):
    audio = write(tmp_path / "sw1001A.wav", speech(8, [(0.5, 3.1), (4.2, 7.5)]))
    path = transcript(tmp_path, (3, "so we went"), (4.3, "[silence]"), (8, "home"))
    (left,) = conventions.fix(path, unsafe=True, audio=audio, select=["boundary-energy", "short-silence"])
    assert left.rule == "boundary-energy" and left.fix is None and "3.200000" in path.read_text()


@pytest.mark.parametrize(("limit", "has_fix"), [(15, False), (16, True)])
def test_fix_keeps_to_the_conventions_longest_utterance(tmp_path, check, limit, has_fix):
    (tmp_path / "conventions.toml").write_text(f"[rules.long-utterance]\nmax-seconds = {limit}")
    (finding,) = check(speech(20, [(0.5, 15.2)]), [(14.9, "so"), (20, "[silence]")], "boundary-energy")
    assert bool(finding.fix) == has_fix


def test_missed_speech_and_soundless_words(check):
    findings = check(speech(8, TALK), [(3, "so we went"), (5, "home again"), (8, "[silence]")])
    assert [(each.rule, each.line) for each in findings] == [
        ("silent-utterance", 2),
        ("speech-in-silence", 3),
    ]
    assert "5.50 s to 7.50 s" in findings[1].message and "swapped" not in findings[1].message


def test_clicks_and_breaths_are_silence_and_a_whisper_is_not(check):
    samples = click(click(speech(8, TALK[:1]), 3.5, -15), 4.2, -48, 0.4) + voice(8, TALK[1:], level=-50)
    assert check(samples, RIGHT) == []


@pytest.mark.parametrize("files", [1, 2])
def test_echo_is_no_missed_speech_but_no_place_for_a_boundary(tmp_path, files):
    far = voice(12, [(3.5, 11)], seed=4)
    sides = speech(12, TALK[:1]) + np.roll(far, 400) / 3, far + noise(12)
    for name, channels in (
        {"sw1001": sides}.items() if files == 1 else zip(("sw1001A", "sw1001B"), zip(sides), strict=True)
    ):
        write(tmp_path / f"{name}.wav", *channels)
    path = transcript(tmp_path, (3, "so we went"), (7, "[silence]"), (12, "[silence]"))
    (finding,) = conventions.check(path, audio=tmp_path, select=ACOUSTIC)
    assert finding.rule == "boundary-energy" and "echo" in finding.message


def test_swapped_channels_get_a_hint(check):
    findings = check([speech(8, [(3.3, 4.7)]), speech(8, TALK, seed=2)], RIGHT)
    assert len(findings) == 3 and all(
        "look swapped: this speaker fits channel 2" in f.message for f in findings
    )


@pytest.mark.parametrize(
    ("seconds", "spans", "rows", "expected"),
    [
        (8, TALK, [(2.7, "a"), (4.6, "[silence]"), (8, "b")], ["0.20 s after", "0.90 s before"]),
        (16, [(0.5, 14)], [(14.2, "a"), (16, "[silence]")], []),
        (16, [(0.5, 14)], [(14.05, "a"), (16, "[silence]")], ["under 0.1 s"]),
        (18, [(0.5, 9), (9.4, 17.5)], [(9.2, "a"), (18, "b")], []),
        (8, [(0.5, 4), (4.4, 7.5)], [(4.2, "a"), (8, "b")], ["0.20 s after", "0.20 s before"]),
        (4, [(0.1, 2.9)], [(4, "a")], []),
        (5, [(2, 4.5)], [(5, "a")], ["2.00 s before"]),
    ],
    ids=[
        "short and long",
        "near 15 s",
        "too short even so",
        "cut to fit",
        "cut for nothing",
        "edges",
        "lead",
    ],
)
def test_padding_from_audio(check, seconds, spans, rows, expected):
    findings = check(speech(seconds, spans), rows, "silence-padding")
    assert len(findings) == len(expected)
    assert all(part in finding.message for part, finding in zip(expected, findings, strict=True))


def test_padding_gives_way_to_a_clean_boundary(check):
    samples = speech(8, TALK)
    samples[: 4 * RATE] += np.concatenate([np.zeros(round(2.85 * RATE)), noise(1.15, -48)])
    assert check(samples, [(2.7, "a"), *RIGHT[1:]], "silence-padding") == []


def test_padding_from_word_times_needs_no_audio_and_is_off_by_default(tmp_path, cli):
    transcript(tmp_path, (2, "[silence]"), (4, "so we"), (6, "[silence]"))
    quiet = "[silence]"
    rows = [(1, 2, quiet), (2, 2.2, quiet), (2, 3, "so"), (2, 3.65, "we"), (2, 4, quiet), (3, 6, quiet)]
    transcript(tmp_path, *rows, kind="word")
    assert cli("check", ".").returncode == 0
    (finding,) = json.loads(
        cli("check", ".", "--extend-select=silence-padding", "--output-format=json").stdout
    )
    assert finding["message"] == "a buffer of 0.20 s before the speech is under 0.35 s"
