"""Rev's token files, CORAAL's table, CHAT and Transcriber's XML."""

import re

import pytest
import soundfile

import conventions
from conventions.settings.workspace import Workspace
from tests.formats.reader_samples import CHAT, NLP, TRS
from tests.formats.samples import read, rows, write

S = 1_000_000


def test_tokens_become_sentences_with_their_punctuation_and_word_times(tmp_path):
    path = write(tmp_path, "a.nlp", NLP)
    assert rows(path) == [("1", 0, S, "So, café."), ("2", S, 3 * S, 'We said "alright, then."')]
    conventions.convert(path, tmp_path / "a.ctm", to="ctm")
    assert "a 1 1.40 0.60 said\n" in (tmp_path / "a.ctm").read_text()


def test_tokens_with_no_punctuation_are_cut_at_pauses_and_untimed_ones_take_the_gap(tmp_path):
    path = write(tmp_path, "a.nlp", "token|speaker|ts|endTs\nso|1|0|1\nthen|1||\nwe|1|2|3\nwent|1|4|5\n")
    assert rows(path) == [("1", 0, 3 * S, "so then we"), ("1", 4 * S, 5 * S, "went")]
    assert read(path).tiers[0].words.starts == [0, S, 2 * S, 4 * S]


def test_an_event_of_two_tokens_has_the_time_of_both(tmp_path):
    path = write(tmp_path, "a.nlp", "token|speaker|ts|endTs\nso|1|0|0\n[door|1|0|2\nslams]|1|2|3\n")
    words = read(path).tiers[0].words
    assert (words.texts, words.ends) == (["so", "[door slams]"], [0, 3 * S])
    assert conventions.check(path) == []


def test_empty_rows_and_a_repeated_header_are_no_words(tmp_path):
    header, first, *others = NLP.splitlines(keepends=True)
    text = "".join([header.upper(), first, "\n|||||||\n", header.upper(), *others])
    assert rows(write(tmp_path, "b.nlp", text)) == rows(write(tmp_path, "a.nlp", NLP))


@pytest.mark.parametrize(
    ("last", "is_word"),
    [
        ("Total|7|16.5|18.5||UC", False),
        ("Total||16.5|18.5||UC", False),
        ("Total|2|16.5|18.5||UC", False),
        ("SUM|7||||UC", False),
        ("Total|2||||", False),
        ("Total|2|5.5|6.0||UC", True),
        ("Total|3|16.5|17.0||UC", True),
        ("Total|2||||UC", True),
        ("total|2|5.5|6.0|.|", True),
    ],
)
def test_a_row_of_totals_is_no_word_and_the_word_total_is(tmp_path, last, is_word):
    said = ["Total|1|3.0|3.5||UC", "sales|2|4.0|4.5||LC", "rose|2|4.5|5.0||LC", "in|2|5.0|5.5||LC"]
    text = "\n".join(["token|speaker|ts|endTs|punctuation|case", *said, last, ""])
    document = read(write(tmp_path, "a.nlp", text))
    assert sum(len(each.text.split()) for each in document) == 4 + is_word
    assert document.left_out.count("word") == (not is_word)


@pytest.mark.parametrize("text", ["speaker|token|case\n1|so\n1|then\n", "token|speaker\nso|1|\nthen|1|\n"])
def test_columns_in_any_order_and_rows_that_are_all_shorter_or_longer(tmp_path, text):
    assert rows(write(tmp_path, "a.nlp", text)) == [("1", None, None, "so then")]


def test_a_fix_that_would_join_two_sentences_of_tokens_is_not_made(tmp_path):
    path = write(tmp_path, "a.nlp", "token|speaker|punctuation\nso|1|,\nyes|1|.\nwe|1|\nwent|1|\n")
    conventions.fix(path, convention="isip", select=["punctuation"])
    assert path.read_text() == "token|speaker|punctuation\nso|1|\nyes|1|.\nwe|1|\nwent|1|\n"


def test_every_token_of_revs_files_is_read_in_order(data):
    paths = sorted(
        path for name in ("coraal", "eval10") for path in (data / f"corpora/{name}").rglob("*.nlp")
    )
    assert len(paths) == 72
    for path in paths[::6]:
        typed = [line.split("|") for line in path.read_text("utf-8").splitlines()[1:]]
        words = [(each.tier.speaker, word) for each in read(path) for word in each.text.split()]
        assert words == [(cells[1], cells[0] + cells[4]) for cells in typed]


def test_revs_files_are_scored_as_they_are(data):
    reference, hypothesis = (
        data / "corpora/eval10" / each / "4387332.nlp" for each in ("reference", "google")
    )
    assert 0.1 < conventions.score(reference, hypothesis).systems[0].total.wer < 0.2


def test_coraals_table_is_read_in_its_convention(tmp_path):
    text = "Line\tSpkr\tStTime\tContent\tEnTime\n1\tAnn\t0.5\t[So] then.\t1.5\n2\tAnn\t1.5\t(pause 0.50)\t2\n"
    path = write(tmp_path, "a.txt", text)
    assert rows(path)[0] == ("Ann", S // 2, 3 * S // 2, "[So] then.")
    assert [each.text for each in conventions.normalize(path)] == ["SO THEN", ""]


def test_content_alone_heads_no_speech(tmp_path):
    with pytest.raises(conventions.ReadError, match="no column is headed `text`"):
        read(write(tmp_path, "posts.csv", "title,content\nBread,How to bake\n"))


def test_chat_gives_main_tiers_without_bullets_or_line_breaks(tmp_path):
    path = write(tmp_path, "a.cha", CHAT)
    assert rows(path) == [
        ("ANN", 0, 2 * S, "so café then ."),
        ("TOM", 2 * S, 4 * S, "we said it was alright then ."),
    ]
    transcript = Workspace({}).open(path)
    assert transcript.convention.name == "chat"
    assert transcript.notes == ["left out: 1 tier (`%com`; choose tiers with --tier NAME)"]


def test_chats_speakers_and_dependent_tiers_can_be_chosen(tmp_path):
    path = write(tmp_path, "a.cha", CHAT)
    assert [row[0] for row in rows(path, tiers=["tom"])] == ["TOM"]
    assert rows(path, tiers=["%com"]) == [("ANN", 0, 2 * S, "she points at the door")]


def test_chat_links_to_the_audio_that_its_header_names(tmp_path):
    audio = write(tmp_path, "kitchen.mp3", "")
    assert read(write(tmp_path, "a.cha", CHAT)).tiers[0].media.path == audio


def test_chat_with_some_bullets_missing_keeps_its_order_and_invents_no_time(tmp_path):
    path = write(tmp_path, "a.cha", CHAT.replace("%com", "*ANN:\tgo on .\n%com"))
    assert rows(path)[1] == ("ANN", None, None, "go on .")
    assert "no time bullet" in read(path).notes[0]
    hypothesis = write(tmp_path, "a.txt", "so café then go on we said it was alright then\n")
    assert conventions.score(path, hypothesis).systems[0].total.errors == 0


def test_missing_bullets_are_estimated_only_for_a_format_that_needs_times(tmp_path):
    text = "*ANN:\tso . \x150_1000\x15\n*TOM:\tyes .\n*ANN:\tthen . \x153000_4000\x15\n*TOM:\tno .\n"
    path = write(tmp_path, "a.cha", text + "*ANN:\tgo . \x154000_5000\x15\n")
    written = conventions.convert(path, tmp_path / "a.TextGrid", to="textgrid")
    assert any("estimated" in note for note in written.notes)
    assert [row for row in rows(tmp_path / "a.TextGrid") if row[0] == "TOM" and row[3]] == [
        ("TOM", S, 3 * S, "yes ."),
        ("TOM", 3 * S, 4 * S, "no ."),
    ]
    conventions.convert(path, tmp_path / "a.csv", to="table")
    assert ",TOM,,,yes ." in (tmp_path / "a.csv").read_text()


def test_chat_with_some_bullets_missing_is_checked_against_its_audio(tmp_path):
    soundfile.write(tmp_path / "kitchen.wav", [0.0] * 8000, 8000)
    path = write(tmp_path, "a.cha", CHAT.replace("%com", "*ANN:\tgo on .\n%com"))
    assert {each.rule for each in conventions.check(path, audio=tmp_path, select=["audio-length"])} == {
        "audio-length"
    }


def test_chat_that_has_no_end_gets_a_note(tmp_path):
    assert "cut short" in read(write(tmp_path, "a.cha", CHAT.removesuffix("@End\n"))).notes[0]


def test_cabnc_has_the_speakers_and_times_that_pylangacq_reads(data):
    for path in sorted((data / "corpora/cabnc").glob("*.cha")):
        theirs = pytest.importorskip("pylangacq").read_chat(str(path), strict=False).utterances()
        ours = [
            (each.tier.speaker, each.tier.timed and (each.start // 1000, each.end // 1000))
            for each in read(path)
        ]
        assert ours == [(each.participant, each.time_marks or False) for each in theirs if each.participant]


def test_transcribers_turns_are_divided_by_time_and_by_speaker(tmp_path):
    path = write(tmp_path, "a.trs", TRS)
    assert rows(path) == [
        ("Ann", S // 2, 2 * S, "so café then"),
        ("Ann", 2 * S, 4 * S, "yes"),
        ("Tom Lee", 2 * S, 4 * S, "we said A&Pé was alright then"),
    ]
    assert read(path).left_out.lines() == ["left out: 3 bracketed words (2 `[very quiet]`, `[door]`)"]


def test_transcribers_latin_1_is_read_and_fixed_as_it_declares(tmp_path):
    text = TRS.replace("UTF-8", "ISO-8859-1")
    path = write(tmp_path, "a.trs", text.encode("latin-1"))
    assert rows(path)[0][3] == "so café then"
    conventions.fix(path, convention="isip", select=["preferred-spelling"])
    assert path.read_bytes() == text.replace("alright", "all right").encode("latin-1")


def test_all_the_text_of_transcribers_demo_is_read(data):
    path = data / "corpora/other/frint980428.trs"
    assert (
        " ".join(each.text for each in read(path)).split()
        == re.sub("<[^>]*>", " ", path.read_text("latin-1")).split()
    )


def test_no_conventions_fix_removes_a_terminator_of_chat(tmp_path):
    text = "@UTF8\n@Begin\n*ANN:\talright . [+ RES]\n*TOM:\tso we +//.\n*ANN:\twhere ?\n@End\n"
    path = write(tmp_path, "a.cha", text)
    conventions.fix(path, convention="isip", unsafe=True)
    assert path.read_text() == text.replace("alright", "all right")
