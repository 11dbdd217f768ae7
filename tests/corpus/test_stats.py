import json
import statistics

import pytest
from hypothesis import given
from hypothesis import strategies as st

import conventions
from conventions.corpus.histogram import Histogram


def write_side(folder, name, *rows):
    path = folder / f"{name}-ms98-a-trans.text"
    path.write_text("".join(f"{name}-ms98-a-{n + 1:04} {row}\n" for n, row in enumerate(rows)))
    return path


def test_figures_of_a_call(tmp_path):
    write_side(
        tmp_path, "sw1001A", "0 2 [silence]", "2 6 we w[ent]- went [noise] {campingwise}", "6 7 [noise]"
    )
    write_side(tmp_path, "sw1001B", "0 1.5 [laughter-yeah]", "1.5 7 <b_aside> okay_1 <e_aside>")
    found = conventions.stats(tmp_path)
    assert (found.files, found.conversations, found.sides) == (2, 1, 2)
    assert (found.speech_utterances, found.silence_utterances, found.wordless_utterances) == (4, 1, 1)
    assert (found.words, found.mean_words) == (6, 1.5)
    assert (found.speech_hours, found.silence_hours, found.hours) == (12 / 3600, 2 / 3600, 14 / 3600)
    assert (found.mean_duration, found.mean_duration_over_one_word) == (3, 4)
    assert found.duration_deviation == pytest.approx(statistics.stdev([4, 1, 1.5, 5.5]))
    assert (found.min_duration, found.shortest) == (1, "sw1001A-ms98-a-0003")
    assert (found.max_duration, found.longest) == (5.5, "sw1001B-ms98-a-0002")
    assert found.one_word == [("okay", 1, 0.5), ("yeah", 1, 1.0)]
    assert found.markup == {
        "event: noise": 2,
        "coinages": 1,
        "laughed words": 1,
        "partial words": 1,
        "pronunciation variants": 1,
        "span: aside": 1,
    }
    assert found.histograms["words"].counts == [1, 2, 0, 0, 1]
    assert [sum(histogram.counts) for histogram in found.histograms.values()] == [4, 4, 3]


def test_only_silence_has_no_mean(cli, side):
    path = side("[silence]")
    found = json.loads(cli("stats", path, "--output-format", "json").stdout)
    assert (found["speech_hours"], found["mean_duration"], found["histograms"]) == (0, None, {})
    assert "Mean" not in cli("stats", path).stdout


def test_reversed_times_are_left_out_and_noted(cli, tmp_path):
    path = write_side(tmp_path, "sw1001A", "0 4 so yes", "9 4 and no")
    result = cli("stats", path, "--output-format", "json")
    assert json.loads(result.stdout)["mean_duration"] == 4
    assert "leave out 1 speech utterance" in result.stderr


def test_an_unreadable_file_gives_no_partial_totals(cli, side, tmp_path):
    side("yeah")
    write_side(tmp_path, "sw1002A", "0 soon yeah")
    result = cli("stats", ".")
    assert (result.returncode, result.stdout) == (2, "")
    assert "sw1002A-ms98-a-trans.text:1" in result.stderr


def test_output_is_the_same_for_any_number_of_jobs(cli, side):
    for number in range(12):
        side(*["yeah", "right", "i d[o]- do [noise]", "[silence]"][number % 4 :], name=f"sw{1000 + number}A")
    for form in ("text", "json"):
        one, three = (cli("stats", ".", "--output-format", form, "--jobs", jobs).stdout for jobs in (1, 3))
        assert one == three != ""


def test_text_cannot_act_on_the_terminal(cli, side):
    result = cli("stats", side("[no\x1bise\x07] \x1b[2Jyes"))
    assert "Markup" in result.stdout
    assert "\x1b" not in result.stdout


@given(st.dictionaries(st.integers(0, 10**7), st.integers(1, 10**5), min_size=1), st.sampled_from([1, 10]))
def test_a_histogram_loses_nothing_and_fits_the_terminal(tally, per_unit):
    histogram = Histogram.of("title", tally, per_unit)
    assert sum(histogram.counts) == sum(tally.values())
    assert max(map(len, histogram.lines())) <= 80


def test_an_outlier_does_not_flatten_a_histogram():
    assert Histogram.of("title", {0: 500, 2: 499, 9000: 1}) == ("title", 1, [500, 0, 499, 1], True)


def test_switchboard(data):
    found = conventions.stats(data / "switchboard", jobs=0)
    assert (found.conversations, found.words) == (1946, 2_468_651)
    assert (found.speech_utterances, found.silence_utterances) == (211_887, 102_201)
    assert round(found.mean_duration, 2) == 4.34
    assert [row.word for row in found.one_word[:4]] == ["yeah", "um-hum", "uh-huh", "right"]
    assert found.one_word[3].coverage == pytest.approx(0.70, abs=0.01)


def test_stm_with_nist_markup(tmp_path):
    (tmp_path / "talk.stm").write_text(
        "talk 1 inter_segment_gap 0 10 ignore_time_segment_in_scoring\n"
        "talk 1 ann 10 14 (uh) { going to / gonna } th- go\n"
        "talk 1 inter_segment_gap 14 15\n"
    )
    found = conventions.stats(tmp_path)
    assert (found.speech_utterances, found.silence_utterances, found.words) == (1, 2, 5)
    assert (found.speech_hours, found.shortest) == (4 / 3600, f"{tmp_path / 'talk.stm'}:2")
    assert found.markup == {"alternations": 1, "optional words": 1, "partial words": 1}


def test_turns_have_no_times_and_their_punctuation_is_no_part_of_a_word(cli):
    turns = "A:  Yeah.\n\nB:  {very faint} Well, I do [laughter].\n\nA:  yeah,\n"
    found = json.loads(cli("stats", "-", "--format", "turns", "--output-format", "json", stdin=turns).stdout)
    assert (found["conversations"], found["sides"], found["words"], found["speech_hours"]) == (1, 2, 5, None)
    assert found["one_word"] == [{"word": "yeah", "utterances": 2, "coverage": 1.0}]
    assert list(found["histograms"]) == ["words"]


def test_timed_words_are_not_utterances(tmp_path):
    (tmp_path / "out.ctm").write_text("call A 0.0 0.3 hello\ncall A 0.3 0.3 there\n")
    found = conventions.stats(tmp_path)
    assert (found.words, found.speech_utterances, found.mean_duration, len(found.notes)) == (2, 0, None, 1)


def test_files_of_one_name_in_two_folders_are_two_conversations(tmp_path):
    for folder in (tmp_path / "monday", tmp_path / "tuesday"):
        folder.mkdir()
        (folder / "interview.txt").write_text("Well, it began in the spring.\n")
    assert conventions.stats(tmp_path).conversations == 2
