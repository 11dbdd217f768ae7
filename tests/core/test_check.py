import json

import pytest

from conventions import ReadError, check, check_text, fix_text, missing_words


def rules_of(findings):
    return [finding.rule for finding in findings]


@pytest.mark.parametrize(
    ("text", "rule", "fixed"),
    [
        ("mhm that works", "hesitation-spelling", "um-hum that works"),
        ("we’re late", "unusual-character", "we're late"),
        ("so\u00a0then", "unusual-character", "so then"),
        ("so\a then", "unusual-character", "so then"),
        ("fine,thanks", "punctuation", "fine thanks"),
        ("fine , thanks", "punctuation", "fine thanks"),
        ("[laughter-alright]", "preferred-spelling", "[laughter-all] [laughter-right]"),
        ("twenty-eight", "hyphenated-number", "twenty eight"),
        ("the F.B.I. came", "letter-sequence", "the FBI came"),
        ("a TI-er", "letter-sequence", "a TIer"),
        ("[NOISE] yes", "unknown-event", "[noise] yes"),
    ],
)
def test_one_fault_is_one_finding_with_a_safe_fix(text, rule, fixed):
    assert rules_of(check_text(text)) == [rule]
    assert fix_text(text) == fixed


@pytest.mark.parametrize(
    ("text", "fixed"),
    [
        ("so I'm here", "so i'm here"),
        ("it's own yard", "its own yard"),
        ("[laughter-some] [laughter-one]", "[laughter-someone]"),
        ("in Ft. Worth", "in Fort Worth"),
        ("the g[overment]-", "the g[overnment]-"),
    ],
)
def test_an_unsafe_fix_waits_to_be_asked_for(text, fixed):
    assert fix_text(text) == text
    assert fix_text(text, unsafe=True) == fixed


def test_a_json_finding_has_its_place_in_characters(cli, side):
    path = side("[silence]", "a café is alright")
    result = cli("check", path.name, "--output-format", "json", env={"LC_ALL": "C"})
    (finding,) = json.loads(result.stdout)
    assert result.returncode == 1
    assert finding == finding | {
        "rule": "preferred-spelling",
        "severity": "error",
        "path": path.name,
        "line": 2,
        "column": 49,
        "end_line": 2,
        "end_column": 56,
        "text": "alright",
        "utterance": "sw1001A-ms98-a-0002",
        "speaker": "sw1001A",
        "start": 3.0,
        "end": 6.0,
        "fix": {"safety": "safe", "replacement": "all right"},
    }


@pytest.mark.parametrize("output", ["full", "concise", "json"])
def test_no_control_code_reaches_the_terminal(cli, side, output):
    result = cli("check", side("so\a then \x1b[31m red"), "--output-format", output)
    assert "BELL" in result.stdout
    assert set(result.stdout + result.stderr).isdisjoint("\a\x1b")


def test_an_overlap_names_both_utterances_and_its_length():
    (finding,) = check_text("u-1 0.0 2.0 so then\nu-2 1.5 3.0 we went\n", format="isip")
    assert finding.message == "u-2 overlaps u-1 by 0.50 s"


def test_exactly_one_second_of_silence_passes():
    text = "u-1 0.0 1.1 so\nu-2 1.1 2.1 [silence]\nu-3 2.1 3.0 so\nu-4 3.0 3.999999 [silence]\n"
    (finding,) = check_text(text, format="isip")
    assert (finding.line, finding.message) == (4, "a silence of 0.999999 s is under 1 s")


@pytest.mark.parametrize(
    ("wrong", "cause"),
    [
        ("sw1001A-ms98-a-0001", "twice"),
        ("sw1001A-ms98-a-0009", "sequence"),
        ("sw1002A-ms98-a-0002", "another"),
    ],
)
def test_one_wrong_id_is_one_finding(side, wrong, cause):
    path = side("so we went", "and we came", "so we left")
    path.write_text(path.read_text().replace("sw1001A-ms98-a-0002", wrong))
    (finding,) = check(path)
    assert (finding.rule, finding.line) == ("utterance-id", 2)
    assert cause in finding.message


def test_a_fault_in_both_files_of_a_side_is_reported_once(side, tmp_path):
    side("so alright")
    words = tmp_path / "sw1001A-ms98-a-word.text"
    words.write_text("sw1001A-ms98-a-0001 0.0 1.0 so\nsw1001A-ms98-a-0001 1.0 3.0 alright\n")
    assert rules_of(check(tmp_path)) == rules_of(check(words)) == ["preferred-spelling"]


@pytest.mark.parametrize(("pause", "expected"), [(1.0, ["split-compound"]), (1.5, [])])
def test_a_pause_excuses_a_split_compound(side, tmp_path, pause, expected):
    path = side("some one")
    rows = ["0.0 1.0 some", f"1.0 {pause} [silence]", f"{pause} 3.0 one"]
    (tmp_path / "sw1001A-ms98-a-word.text").write_text(
        "".join(f"sw1001A-ms98-a-0001 {row}\n" for row in rows)
    )
    assert rules_of(check(path)) == expected


def test_a_bad_file_is_named_and_the_others_are_still_checked(cli, side, tmp_path):
    side("so alright", name="sw1002A")
    (tmp_path / "sw1001A-ms98-a-trans.text").write_text("sw1001A-ms98-a-0001 0.0 1,5 yes\n")
    result = cli("check", ".")
    assert result.returncode == 2
    assert "sw1001A-ms98-a-trans.text:1: `1,5` is not a time" in result.stderr
    assert "alright" in result.stdout


def test_a_title_is_named_unless_it_is_a_comment(side):
    path = side("so then")
    text = path.read_text()
    path.write_text(f"# Transcript of a call\n\n{text}")
    assert check(path) == []
    path.write_text(f"Transcript of a call\n\n{text}")
    with pytest.raises(ReadError, match=r":1: .*a title or header must start with #"):
        check(path)


def test_a_folder_with_no_transcript_is_an_error(cli):
    result = cli("check", ".")
    assert (result.returncode, result.stdout) == (2, "")


@pytest.mark.parametrize("command", ["check", "normalize"])
def test_output_is_the_same_for_any_number_of_jobs(cli, side, command):
    for number in range(12):
        side("so alright", f"we w[ent]- {'there ' * number}", name=f"sw{1000 + number}A")
    one, several = (cli(command, ".", "--jobs", jobs).stdout for jobs in (1, 3))
    assert one == several
    assert "sw1011A" in one


class TestLexicons:
    @pytest.mark.parametrize(
        "content",
        ["so\nzorp\n", ";;; a comment\nSO  S OW\nZORP(2)  Z AO R P\n", " file: x\n# c\nso s ow\nzorp z\n"],
    )
    def test_word_lists_and_pronouncing_dictionaries(self, side, tmp_path, content):
        (tmp_path / "words.dict").write_text(content)
        findings = check(side("so zorp zebra"), lexicon=tmp_path / "words.dict")
        assert [(finding.rule, finding.text) for finding in findings] == [("unknown-word", "zebra")]

    def test_the_corpus_dictionary_is_found_above_the_transcripts(self, side, tmp_path):
        (tmp_path / "sw-ms98-dict.text").write_text("so s ow\nTampa t ae m p ax\n")
        (tmp_path / "10").mkdir()
        path = side("so tampa Zbigniew")
        assert rules_of(check(path.rename(tmp_path / "10" / path.name))) == ["capitalization", "unknown-word"]

    def test_missing_words_come_commonest_first(self, side):
        missing = missing_words(side("blorf [laughter-recieve] {zorpwise}", "rec[ieve]- so"))
        assert [(each.word, each.occurrences) for each in missing] == [("recieve", 2), ("blorf", 1)]
        assert "receive" in missing[0].suggestions


def test_the_summary_offers_no_fix_that_would_be_refused(cli, tmp_path):
    (tmp_path / "text").write_text("u1 it was\N{SOFT HYPHEN} fine\nu2 so we left\n")
    assert cli("check", "text").stdout.endswith("1 finding in 1 file.\n")
    assert cli("check", "text", "--convention", "written").stdout.endswith("1 fixable with --fix.\n")
