"""`align`, against the word times that TIMIT's makers verified."""

import json
import shutil
import subprocess
import sys
from typing import NamedTuple

import numpy as np
import pympi
import pytest
import soundfile
from praatio import textgrid

import conventions
from conventions.aligning.phones import phones_of
from tests.dask_cluster import dask_cluster

RATE = 16_000
TRANS, WORDS = "sw1001A-ms98-a-trans.text", "sw1001A-ms98-a-word.text"


class Sentence(NamedTuple):
    start: float
    end: float
    words: list[tuple[float, float, str]]

    @property
    def text(self):
        return " ".join(word for _, _, word in self.words)


@pytest.fixture
def record(data, tmp_path):
    """Writes `sw1001.wav` from the first few sentences, or from those that are named, and returns them."""
    if not (folder := data / "speech/word-times").exists():
        pytest.skip("the real data has no speech/")

    def write(*names, count=2):
        paths = [folder / f"{name}.flac" for name in names] or sorted(folder.glob("*/*.flac"))[:count]
        sounds, sentences, done = [soundfile.read(path)[0] for path in paths], [], 0
        for path, sound in zip(paths, sounds, strict=True):
            rows = map(str.split, path.with_suffix(".wrd").read_text().splitlines())
            words = [
                ((done + int(start)) / RATE, (done + int(end)) / RATE, word) for start, end, word in rows
            ]
            sentences.append(Sentence(done / RATE, (done := done + len(sound)) / RATE, words))
        soundfile.write(tmp_path / "sw1001.wav", np.concatenate(sounds), RATE)
        return sentences

    return write


@pytest.fixture
def transcribe(tmp_path):
    """Writes an ISIP transcript of the sentences, with other texts for the first few."""

    def write(sentences, *texts):
        texts = [*texts, *(each.text for each in sentences[len(texts) :])]
        lines = [
            f"sw1001A-ms98-a-{number:04} {each.start:.6f} {each.end:.6f} {text}\n"
            for number, (each, text) in enumerate(zip(sentences, texts, strict=True), 1)
        ]
        (tmp_path / TRANS).write_text("".join(lines), encoding="utf-8")
        return tmp_path / TRANS

    return write


def aligned(path, **options):
    """The words' starts, ends and labels, and the utterances that have none."""
    output = path.with_name("words.ctm")
    result = conventions.align(path, output, to="ctm", audio=path.parent, **options)
    rows = map(str.split, output.read_text(encoding="utf-8").splitlines())
    words = [(float(start), float(start) + float(length), word) for _, _, start, length, word in rows]
    return words, result.unaligned


def share_within(seconds, words, sentences):
    verified = [word[:2] for each in sentences for word in each.words]
    assert len(words) == len(verified)
    return np.mean(abs(np.array([word[:2] for word in words]) - verified) <= seconds)


def test_boundaries_are_near_the_verified_ones(record, transcribe):
    words, unaligned = aligned(transcribe(sentences := record(count=10)))
    assert not unaligned and " ".join(word[2] for word in words) == " ".join(each.text for each in sentences)
    assert share_within(0.025, words, sentences) > 0.7 and share_within(0.05, words, sentences) > 0.88


def test_partial_unknown_and_marked_up_words_get_their_own_times(record, transcribe):
    text = "sh[e]- had y- dark [laughter-suit] in {greezy} [wosh/wash] -[w]ater awll yeer"
    words, unaligned = aligned(transcribe(sentences := record(count=1), text))
    assert not unaligned and [word[2] for word in words] == text.split()
    assert share_within(0.06, words, sentences) > 0.8


def test_speech_that_nobody_made_out_keeps_its_neighbours_in_place(record, transcribe):
    (sentence,) = record(count=1)
    words, _ = aligned(transcribe([sentence], sentence.text.replace("greasy", "(( ))")), convention="ldc")
    assert words[6][2] == "((_))" and share_within(0.1, words, [sentence]) > 0.85


def test_a_numeral_is_one_word_and_punctuation_is_dropped(record, transcribe):
    (sentence,) = record("dr1-fvmh0/sa2")
    text = "Don't ask me 2 carry an oily rag,like that."
    words, _ = aligned(transcribe([sentence], text), convention="written")
    assert " ".join(word[2] for word in words) == "Don't ask me 2 carry an oily rag like that"
    assert share_within(0.06, words, [sentence]) > 0.8


@pytest.mark.parametrize(
    ("word", "phones"),
    [("zorblat", "Z AO R B L AE T"), ("sprocketing", "S P R AA K AH T IH NG"), ("xqz", "EH K S K Y UW Z IY")],
)
def test_an_unknown_word_is_sounded_out(word, phones):
    assert phones in phones_of(word)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("the committee approved seventeen new bridges last month", "its words do not fit its audio"),
        ("we went home " * 40, "its words do not fit its audio"),
    ],
)
def test_an_utterance_that_cannot_be_aligned_is_named_and_gets_no_times(record, transcribe, cli, text, cause):
    transcribe(sentences := record(), text.strip())
    result = cli("align", TRANS, "--audio", ".", "--to", "isip")
    assert result.returncode == 1
    assert f"{TRANS}:1: could not align sw1001A-ms98-a-0001: {cause}" in result.stderr
    assert "a-0001" not in result.stdout and result.stdout.count("a-0002") >= len(sentences[1].words)


def test_words_that_the_times_cut_off_are_not_squeezed_in(record, transcribe):
    first, *others = record(count=3)
    text = " ".join(each.text for each in (first, *others))
    words, (unaligned,) = aligned(transcribe([Sentence(first.words[6][0], others[-1].end, [])], text))
    assert not words and "its times may cut them off" in unaligned.cause


@pytest.mark.parametrize("is_right", [True, False])
def test_wrong_words_are_told_from_a_poor_recording(data, tmp_path, is_right):
    audio = data / "samples/calls/sample.wav"
    rows = [line.split(None, 5) for line in audio.with_suffix(".stm").read_text().splitlines()]
    rows = [row for row in rows if len(row[5].split()) >= 5]
    # The same words backwards are as long, and have the same phones.
    lines = [" ".join([*row[:5], *row[5].split()[:: 1 if is_right else -1]]) for row in rows]
    (path := tmp_path / "sample.stm").write_text("\n".join(lines) + "\n")
    result = conventions.align(path, tmp_path / "words.ctm", to="ctm", audio=audio, convention="written")
    assert len(result.unaligned) == (0 if is_right else len(rows))


def test_each_other_cause_is_named(record, tmp_path):
    end = record(count=3)[-1].end
    sound = soundfile.read(tmp_path / "sw1001.wav")[0]
    soundfile.write(tmp_path / "sw1001.wav", np.append(sound, np.zeros(3 * RATE)), RATE)
    times = [(0, end), (end + 0.5, end + 2.5), (60, 62), (70, 70)]
    (path := tmp_path / "a.stm").write_text("".join(f"sw1001 1 a {a} {b} dark suit\n" for a, b in times))
    words, unaligned = aligned(path)
    assert not words and [each.cause for each in unaligned] == [
        "most of the speech in its audio is not in its text",
        "its audio is silent",
        "it lies outside sw1001.wav",
        "it does not end after it starts",
    ]


def test_a_long_text_with_no_times_is_followed_through_its_recording(record, tmp_path):
    sentences = record(count=24)
    assert sentences[-1].end > 60
    (path := tmp_path / "sw1001.txt").write_text("".join(f"{each.text}\n" for each in sentences))
    words, unaligned = aligned(path, format="plain")
    assert not unaligned and share_within(0.05, words, sentences) > 0.85


def test_a_clips_recording_is_its_files_name(record, tmp_path, cli):
    (sentence,) = record(count=1)
    (tmp_path / "sw1001.wav").rename(tmp_path / "clip-7.wav")
    (tmp_path / "clips.jsonl").write_text(json.dumps({"audio_filepath": "clip-7.wav", "text": sentence.text}))
    (tmp_path / "clips.trn").write_text(f"{sentence.text} (clip-7)\n")
    first, second = (
        cli("align", each, "--audio", ".", "--to", "ctm") for each in ("clips.jsonl", "clips.trn")
    )
    assert first.stdout == second.stdout and first.stdout.count("clip-7 1 ") == len(sentence.words)


def test_each_side_is_found_on_its_own_channel(record, tmp_path):
    sentences = record()
    sound, cut = soundfile.read(tmp_path / "sw1001.wav")[0], round(sentences[0].end * RATE)
    sides = [np.append(sound[:cut], 0 * sound[cut:]), np.append(sound[cut:], 0 * sound[:cut])]
    soundfile.write(tmp_path / "sw1001.wav", np.column_stack(sides), RATE)
    lines = [f"sw1001 {side} {side} 0 3.5 {each.text}\n" for side, each in zip("AB", sentences, strict=True)]
    (path := tmp_path / "call.stm").write_text("".join(lines))
    words, unaligned = aligned(path)
    assert not unaligned and len(words) == sum(len(each.words) for each in sentences)


def test_a_stale_word_file_is_renewed_and_its_current_times_are_kept(record, transcribe, cli, tmp_path):
    transcribe(
        sentences := record(),
        "[noise] she had your <b_aside> dark suit <e_aside> in easy wash water all year",
    )
    renew = "align", TRANS, "--audio", ".", "--to", "isip", "-o", WORDS
    assert cli(*renew).returncode == cli("check", TRANS, "--select", "word-alignment").returncode == 0
    *lines, word, pause = (line.split() for line in (tmp_path / WORDS).read_text().splitlines())
    word[2] = pause[1] = f"{float(pause[1]) + 0.001234:.6f}"
    (tmp_path / WORDS).write_text(
        corrected := "".join(f"{' '.join(each)}\n" for each in (*lines, word, pause))
    )
    transcribe(sentences)
    assert cli("check", TRANS, "--select", "word-alignment").returncode == 1
    assert cli("align", TRANS, "--audio", ".", "--to", "ctm").returncode == 0

    assert "may hold someone's work" in cli(*renew).stderr and (tmp_path / WORDS).read_text() == corrected
    assert (
        cli(*renew, "--force").returncode == cli("check", TRANS, "--select", "word-alignment").returncode == 0
    )
    assert (tmp_path / WORDS).read_text().endswith(corrected[corrected.index("sw1001A-ms98-a-0002") :])


def test_a_folder_gets_the_transcript_too_unless_it_is_there(record, transcribe, tmp_path):
    path = transcribe(record())
    for folder, names in (tmp_path / "new", [TRANS, WORDS]), (tmp_path, [WORDS]):
        result = conventions.align(path, folder, to="isip", audio=tmp_path)
        assert [each.name for each in result.files] == names
        assert not conventions.check(folder / TRANS, select=["word-alignment"])


@pytest.mark.parametrize("output", [TRANS, "sw1001.wav"])
def test_an_input_is_never_replaced(record, transcribe, tmp_path, output):
    with pytest.raises(conventions.WriteError, match="one of the inputs"):
        conventions.align(transcribe(record()), tmp_path / output, to="isip", audio=tmp_path, force=True)


def test_praat_and_elans_reader_find_the_word_tier(record, transcribe, tmp_path):
    words, _ = aligned(path := transcribe(record()))
    conventions.align(path, tmp_path / "out.eaf", to="eaf", audio=tmp_path)
    eaf = pympi.Eaf(tmp_path / "out.eaf")
    assert eaf.media_descriptors[0]["MEDIA_URL"] == (tmp_path / "sw1001.wav").as_uri()
    in_elan = eaf.get_annotation_data_for_tier("sw1001A - words")
    assert [each[2] for each in in_elan] == [each[2] for each in words]
    assert np.allclose([each[0] / 1000 for each in in_elan], [each[0] for each in words], atol=0.001)
    if not shutil.which("praat"):
        pytest.skip("Praat is not installed")
    conventions.align(path, tmp_path / "out.TextGrid", to="textgrid", audio=tmp_path)
    (script := tmp_path / "read.praat").write_text(
        'Read from file: "out.TextGrid"\nat = Get interval at time: 2, 1.15\n'
        "word$ = Get label of interval: 2, at\nwriteInfoLine: word$\n"
    )
    assert subprocess.check_output(["praat", "--run", script], text=True) == "dark\n"


def test_a_textgrid_keeps_its_other_tiers(record, tmp_path):
    sentences = record()
    grid = textgrid.Textgrid()
    grid.addTier(
        textgrid.IntervalTier("Zoë", [(each.start, each.end, each.text) for each in sentences], 0, 9)
    )
    grid.addTier(textgrid.PointTier("tones", [(1.0, "H*")], 0, 9))
    grid.save(str(path := tmp_path / "sw1001.TextGrid"), "short_textgrid", True)
    path.write_text(path.read_text("utf-8"), "utf-16")
    result = conventions.align(path, tmp_path / "out.TextGrid", to="textgrid", audio=tmp_path)
    grid = textgrid.openTextgrid(str(result.files[0]), False)
    assert grid.tierNames == ("Zoë", "tones", "Zoë - words") and not result.notes
    assert share_within(0.05, grid.getTier("Zoë - words").entries, sentences) > 0.8


def test_processes_and_a_cluster_give_the_same_times(record, transcribe, monkeypatch, tmp_path_factory):
    monkeypatch.setattr("conventions.aligning.run._BATCH", 1)
    path = transcribe(record(count=6))
    assert aligned(path, jobs=2) == (alone := aligned(path))
    with dask_cluster(tmp_path_factory.mktemp("worker"), workers=1) as cluster:
        monkeypatch.setattr("conventions.aligning.sphinx._decoder", None)
        assert aligned(path, cluster=cluster.address) == alone


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        ("wir fahren morgen früh nach hause zurück", {}, "does not seem to be English"),
        ("да", {}, "not in Latin letters"),
        ("die hand", {"language": "de"}, "the language is `de`"),
    ],
)
def test_another_language_is_refused(recording, tmp_path, text, options, cause):
    recording().write_text(f"talk 1 ann 0.4 2.6 {text}\n", encoding="utf-8")
    with pytest.raises(conventions.ContentError, match=f"{cause}.*--model"):
        aligned(tmp_path / "talk.stm", **options)
    assert not (tmp_path / "words.ctm").exists()


def test_a_ctc_model_aligns_and_names_what_does_not_fit(record, transcribe, small_model):
    wrong = "the committee approved seventeen new bridges last month"
    path = transcribe(
        sentences := record(count=3), wrong, "don't ask m[e]- to carry an [noise] rag like that"
    )
    words, unaligned = aligned(path, model=small_model)
    assert [each.utterance for each in unaligned] == ["sw1001A-ms98-a-0001"]
    assert share_within(0.12, words, sentences[1:]) > 0.8
    transcribe(sentences[:1], "мы пошли домой")
    with pytest.raises(conventions.ContentError, match="cannot spell"):
        aligned(path, model=small_model)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--to", "stm"], "cannot hold word times"),
        (["--to", "ctm", "--device", "cuda"], "--device is for --model"),
        (["--to", "ctm"], "no audio for `other`"),
    ],
)
def test_a_mistake_is_an_error(recording, cli, flags, message):
    recording().write_text("other 1 ann 0.4 2.6 hello\nanother 1 ann 0.4 2.6 hello\n")
    result = cli("align", "talk.stm", "--audio", ".", *flags)
    assert result.returncode == 2 and message in result.stderr


def test_without_the_extra_the_error_says_how_to_install_it(recording, monkeypatch):
    monkeypatch.setitem(sys.modules, "pocketsphinx", None)
    with pytest.raises(conventions.ConfigError, match=r"needs the `align` extra.*pip install"):
        aligned(recording())
