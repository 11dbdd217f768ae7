import numpy as np
import pytest

from conventions.audio.synthetic import RATE, noise, speech, voice
from tests.audio.sounds import speech_in, tracks, write

TALK = [(1, 3), (4, 6), (7, 9)]


@pytest.mark.parametrize(
    "rest",
    [np.zeros(40 * RATE), np.full(40 * RATE, 0.2), noise(40, -84), 0.03 * np.sin(np.arange(40 * RATE))],
    ids=["digital silence", "constant", "mute with comfort noise", "hold tone"],
)
@pytest.mark.parametrize("offset", [0, 0.3])
def test_floor_is_the_noise_under_the_speech(tmp_path, rest, offset):
    samples = np.concatenate([speech(10, TALK), rest, speech(10, TALK)]) + offset
    (track,) = tracks(write(tmp_path / "a.wav", samples))
    assert track.channel.floors == pytest.approx(-65, abs=1)


def test_floor_of_nearly_unbroken_speech(tmp_path):
    samples = speech(60, [(start, start + 2.85) for start in range(0, 60, 3)])
    assert tracks(write(tmp_path / "a.wav", samples))[0].channel.floors == pytest.approx(-65, abs=1)


@pytest.mark.parametrize(("samples", "floor"), [(noise(10), -65), (np.zeros(RATE), -90), (np.zeros(1), -90)])
def test_channel_with_no_speech(tmp_path, samples, floor):
    (track,) = tracks(write(tmp_path / "a.wav", samples))
    assert track.channel.floors == pytest.approx(floor, abs=1)
    assert speech_in(track) == []


def test_speech_between_exact_zeros_is_not_the_floor(tmp_path):
    (track,) = tracks(write(tmp_path / "a.wav", voice(10, TALK)))
    assert np.allclose(speech_in(track), np.multiply(TALK, 1e6), atol=20_000)
    assert track.level_at(2_000_000) > 30


def test_floor_of_a_real_gated_call(data):
    (track,) = tracks(data / "samples/calls/bank-agent.wav")
    # Its gate hangs open from 7.83 to 7.93 s, on nothing but noise.
    assert -80 < min(track.channel.floors) <= max(track.channel.floors) < -70
    assert abs(track.level_at(7_880_000)) < 5


@pytest.mark.parametrize(("delay", "loss"), [(0, 10), (0.03, 20), (0.4, 12)])
def test_echo_is_not_speech_but_an_interruption_is(tmp_path, delay, loss):
    far = voice(20, [(1, 8), (11, 17)])
    near = speech(20, [(5, 5.6)], seed=5) + np.roll(far, int(delay * RATE)) * 10 ** (-loss / 20)
    a, b = tracks(write(tmp_path / "a.wav", far + noise(20), near))
    assert np.allclose(speech_in(a), [(1e6, 8e6), (11e6, 17e6)], atol=20_000)
    ((start, end),) = speech_in(b)
    assert 4.9e6 < start < 5.3e6 < end < 5.7e6
    assert b.is_echo_at(13_000_000)


def test_soft_speaker_who_talks_over_the_other_is_no_echo(tmp_path):
    soft = noise(20) + voice(20, [(2, 16)], level=-36, seed=9)
    _, b = tracks(write(tmp_path / "a.wav", speech(20, [(1, 17)]), soft))
    assert np.allclose(speech_in(b), [(2e6, 16e6)], atol=50_000)


def test_one_recording_on_both_channels_is_no_echo(tmp_path):
    for track in tracks(write(tmp_path / "a.wav", speech(10, TALK), speech(10, TALK))):
        assert len(speech_in(track)) == 3


@pytest.mark.parametrize(
    "bursts",
    [[(0.5, 9, -20), (9.4, 19.5, -20)], [(1, 3, -45)], [(1, 2, -10), (2, 3, -28), (6, 9, -20)]],
    ids=["nearly unbroken", "soft", "uneven"],
)
def test_steady_bursts_between_exact_zeros_are_not_the_floor(tmp_path, bursts):
    samples = np.zeros(20 * RATE)
    for start, end, level in bursts:
        samples[round(start * RATE) : round(end * RATE)] = noise(end - start, level)
    (track,) = tracks(write(tmp_path / "a.wav", samples))
    assert all(track.level_at(round((start + end) * 5e5)) > 30 for start, end, _ in bursts)
    assert all(track.speech.between(round(start * 1e6), round(end * 1e6)) for start, end, _ in bursts)


@pytest.mark.parametrize("noisy", [(0, 38), (38, 120), (83, 120), (38, 83)])
def test_the_floor_follows_noise_that_starts_or_stops(tmp_path, noisy):
    talk = [(start, start + 2) for start in range(1, 120, 8)]
    samples, fan = noise(120, -75) + voice(120, talk, level=-12), slice(*np.multiply(noisy, RATE))
    samples[fan] += noise(noisy[1] - noisy[0], -45)
    (track,) = tracks(write(tmp_path / "a.wav", samples))
    assert np.allclose(speech_in(track), np.multiply(talk, 1e6), atol=20_000)
    assert max(track.level_at((end + 1) * 1_000_000) for _, end in talk) < 5
    for time in (start - 1 for start, _ in talk):
        expected = -45 if noisy[0] <= time < noisy[1] else -75
        assert track.channel.floors[time * 100] == pytest.approx(expected, abs=1)


def test_a_soft_phrase_is_speech_and_a_breath_as_loud_is_not(tmp_path):
    samples = noise(12, -75) + voice(12, [(1, 4)], level=-12) + voice(12, [(6, 6.4), (8, 10)], level=-40)
    (track,) = tracks(write(tmp_path / "a.wav", samples))
    assert np.allclose(speech_in(track), [(1e6, 4e6), (8e6, 10e6)], atol=20_000)
