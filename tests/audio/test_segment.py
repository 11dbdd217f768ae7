import shutil
import subprocess
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import conventions
from benchmarks.audio_accuracy import RULES
from conventions.audio.synthetic import speech
from tests.audio.sounds import write


def spoken(tmp_path, seconds, spans):
    segments = conventions.segment(write(tmp_path / "a.wav", speech(seconds, spans)))
    return [time for each in segments if each.is_speech for time in (each.start, each.end)]


@pytest.fixture
def call(tmp_path):
    return write(tmp_path / "sw01001.sph", speech(10, [(2, 4)]), speech(10, [(5, 8)], seed=2))


@pytest.mark.parametrize(
    ("seconds", "spans", "expected"),
    [
        (10, [(2, 4), (7, 8)], [1.5, 4.5, 6.5, 8.5]),
        (8, [(0.5, 3), (4.2, 7.5)], [0, 3.6, 3.6, 8]),
        (8, [(0.5, 3), (3.5, 7.5)], [0, 8]),
        (8, [(0.5, 3), (4.6, 7.5)], [0, 8]),
        (20, [(0.5, 6), (6.3, 12), (12.5, 19.5)], [0, 12.25, 12.25, 20]),
        (20, [(2, 16.7)], [1.85, 16.85]),
        (5, [], []),
    ],
    ids=[
        "buffers",
        "one cut",
        "short pause",
        "no room for silence",
        "longest pause",
        "near 15 s",
        "no speech",
    ],
)
def test_where_the_boundaries_go(tmp_path, seconds, spans, expected):
    assert spoken(tmp_path, seconds, spans) == pytest.approx(expected, abs=0.11)


@settings(max_examples=40)
@given(st.lists(st.tuples(st.integers(25, 300), st.integers(30, 1470)), max_size=6), st.integers(0, 250))
def test_any_run_of_pauses_gives_a_legal_transcript(tmp_path_factory, turns, lead):
    folder, time, spans = tmp_path_factory.mktemp("segment"), lead / 100, []
    for pause, length in turns:
        spans.append((time, time + length / 100))
        time += (length + pause) / 100
    audio = write(folder / "a.wav", speech(max(time, 1), spans))
    segments = conventions.segment(audio, folder)
    findings = conventions.check(folder, audio=audio, select=RULES)
    assert [each.start for each in findings] == [each.start for each in segments if each.needs_review]
    assert all(each.rule == "long-utterance" for each in findings)
    assert all(one.end == following.start for one, following in pairwise(segments))
    for start, end in spans:
        assert any(each.is_speech and each.start <= start and end <= each.end for each in segments)


def test_speech_with_no_pause_is_marked_and_cannot_be_normalized(tmp_path, cli):
    write(tmp_path / "talk.wav", speech(30, [(2, 4), (7, 27)]))
    result = cli("segment", "talk.wav", "-o", "talk-trans.text")
    assert result.returncode == 0 and "1 could not be cut" in result.stderr
    texts = [line.split(None, 3)[3] for line in (tmp_path / "talk-trans.text").read_text().splitlines()]
    assert texts[1::2] == ["[untranscribed]", "[untranscribed] NEEDS_REVIEW"]
    findings = conventions.check(tmp_path, audio=tmp_path)
    assert sorted(each.rule for each in findings) == ["long-utterance", *["untranscribed"] * 3]
    assert cli("normalize", "talk-trans.text").returncode == 1


def test_the_conventions_settings_are_obeyed(tmp_path):
    settings = "[rules.long-utterance]\nmax-seconds = 5\n[rules.silence-padding]\nnominal-seconds = 0.7"
    (tmp_path / "conventions.toml").write_text(settings)
    assert spoken(tmp_path, 12, [(2, 5), (5.4, 9)]) == pytest.approx([1.3, 5.2, 5.2, 9.7], abs=0.11)


@pytest.mark.parametrize(("name", "channels"), [("sw01001", 2), ("my call", 2), ("take-2", 1), ("m1", 3)])
@pytest.mark.parametrize("output", ["out", "out.txt", "{}.TextGrid", "{}.eaf"])
def test_the_output_finds_its_audio_again(tmp_path, name, channels, output):
    sides = [speech(14, [(2 + 4 * side, 4 + 4 * side)], seed=side) for side in range(channels)]
    audio = write(tmp_path / f"audio/{name}.wav", *sides)
    output = output.format(name)
    conventions.segment(audio, tmp_path / output)
    findings = conventions.check(tmp_path / output, audio=audio.parent, extend_select=RULES)
    assert [each.rule for each in findings] == ["untranscribed"] * channels
    assert [each.start for each in findings] == pytest.approx([1.5, 5.5, 9.5][:channels], abs=0.02)


def test_a_file_named_for_a_side_gets_that_side(call, tmp_path):
    path = tmp_path / "sw1001B-ms98-a-trans.text"
    conventions.segment(call, path)
    assert path.read_text().splitlines()[1] == "sw1001B-ms98-a-0002 4.500000 8.500000 [untranscribed]"


def test_praat_opens_the_textgrid(call, tmp_path):
    if not shutil.which("praat"):
        pytest.skip("Praat is not installed")
    conventions.segment(call, tmp_path / "out.TextGrid")
    script = tmp_path / "read.praat"
    script.write_text(
        'Read from file: "out.TextGrid"\nend = Get end time\nlabel$ = Get label of interval: 2, 2\n'
        'start = Get start time of interval: 2, 2\nwriteInfoLine: end, " ", start, " ", label$\n'
    )
    said = subprocess.run(["praat", "--run", script], capture_output=True, text=True, check=True).stdout
    assert said.split() == ["10", "4.5", "[untranscribed]"]


def test_a_format_that_nobody_fills_in_is_refused(call, tmp_path):
    with pytest.raises(conventions.ConfigError, match="does not write ctm"):
        conventions.segment(call, tmp_path / "out.ctm")


def test_one_channel(call, cli):
    assert {each.channel for each in conventions.segment(call, channel="b")} == {1}
    result = cli("segment", call, "-o", "x.txt", "--channel", "3")
    assert result.returncode == 2 and "to segment: A, B" in result.stderr


def test_typed_words_and_the_audio_are_never_overwritten(call, tmp_path, cli):
    path, samples = tmp_path / "out.txt", call.read_bytes()
    assert [cli("segment", call, "-o", path).returncode for _ in range(2)] == [0, 0]
    path.write_text(path.read_text().replace("[untranscribed]", "hello", 1))
    assert cli("segment", call, "-o", path).returncode == 2 and "hello" in path.read_text()
    assert cli("segment", call, "-o", path, "--force").returncode == 0 and "hello" not in path.read_text()
    assert cli("segment", call, "-o", call, "--force").returncode == 2 and call.read_bytes() == samples


def test_moved_boundaries_are_work_too(call, tmp_path, cli):
    conventions.segment(call, tmp_path / "drafts")
    first, second = sorted((tmp_path / "drafts").iterdir())
    first.unlink()
    second.write_text(second.read_text().replace("4.500000", "4.400000"))
    result = cli("segment", call, "-o", "drafts")
    assert result.returncode == 2 and "4.400000" in second.read_text() and not first.exists()


def test_one_side_is_not_written_under_the_others_name(call, cli):
    assert cli("segment", call, "--channel", "B", "-o", "sw1001A-ms98-a-trans.text").returncode == 2


def test_a_dash_is_no_folder(call, tmp_path, cli):
    assert cli("segment", call, "-o", "-").returncode == 2 and not (tmp_path / "-").exists()
