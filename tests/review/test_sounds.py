import io
from base64 import b64decode

import numpy as np
import pytest
import soundfile
from playwright.sync_api import expect

from conventions.audio import synthetic
from conventions.audio.decode import open_audio
from conventions.review.sounds import clip_of

COMMAND = "report", ".", "--audio", ".", "--select", "boundary-energy", "-o", "page.html"


@pytest.fixture
def call(side, tmp_path):
    """Side B's boundaries at 3 s and 6 s are both in a sound. Side A's channel is quiet."""
    side(*["so we went there again"] * 3, name="sw1001B")
    sound = synthetic.speech(9, [(0.5, 3.2), (3.9, 6.2), (6.9, 8.5)])
    soundfile.write(tmp_path / "sw1001.wav", np.stack([synthetic.noise(9), sound], axis=1), synthetic.RATE)
    return sound


def test_an_acoustic_finding_has_its_waveform_and_plays(cli, visit, call):
    cli(*COMMAND)
    page = visit()
    first = page.locator(".finding").first
    assert first.locator(".key.boundary").inner_text() == "boundary 3.00 s"
    boundary, suggested = (
        first.locator(f"path.{name}").bounding_box()["x"] for name in ("boundary", "suggested")
    )
    assert boundary < suggested

    heard, rate = soundfile.read(
        io.BytesIO(b64decode(first.locator("audio").get_attribute("src").split(",")[1]))
    )
    assert heard == pytest.approx(call[int(1.5 * rate) :][: len(heard)], abs=1e-4)
    page.keyboard.press("j")
    page.keyboard.press("p")
    expect(first.locator("audio")).to_have_js_property("duration", len(heard) / rate)
    expect(first.locator("audio")).not_to_have_js_property("currentTime", 0)


def test_clips_that_do_not_fit_are_left_out_and_the_page_says_so(cli, visit, call):
    result = cli(*COMMAND, "--clip-megabytes", 0.1)
    page = visit()
    assert (page.locator("audio").count(), page.locator(".no-clip").count()) == (1, 1)
    for told in (result.stderr, page.inner_text("main")):
        assert "clips are left out for 1 of 2 acoustic findings" in told


def test_missing_audio_is_named_and_the_other_findings_stay(cli, call, side, tmp_path):
    side("it was alright", name="sw1002A")
    result = cli(*COMMAND, "--extend-select", "preferred-spelling")
    assert (result.returncode, "3 findings in 2 files" in result.stderr) == (2, True)
    assert "Not read:" in (tmp_path / "page.html").read_text(encoding="utf-8")


def test_a_clip_is_in_the_transcripts_time_and_at_a_rate_for_speech(tmp_path):
    soundfile.write(
        tmp_path / "a.wav", 0.5 * np.sin(np.arange(6 * 48_000) * 2 * np.pi * 440 / 48_000), 48_000
    )
    with open_audio(tmp_path / "a.wav") as decoder:
        clip = clip_of(decoder, {"time": 3.0, "suggested": 3.5, "offset": 1.0}, (0.0, 2.0))
    assert [clip[key] for key in ("start", "boundary", "suggested", "end")] == [0.5, 2.0, 2.5, 4.0]
    heard, rate = soundfile.read(io.BytesIO(b64decode(clip["wav"])))
    assert rate == 16_000
    assert heard == pytest.approx(0.5 * np.sin(np.arange(len(heard)) * 2 * np.pi * 440 / rate), abs=1e-3)
