"""A gate must not pass on what it did not check."""

import json
import random
import re

import pytest
import soundfile

import conventions
from conventions.audio.synthetic import RATE, speech
from conventions.checking.baseline import likeness

pytestmark = pytest.mark.filterwarnings("ignore:stale baseline entry")

ROWS = {
    "plain": "{text}",
    "trn": "{text} (s-{number})",
    "stm": "r 1 s {number}.0 {number}.9 {text}",
    "isip": "sw1001A-ms98-a-{number:04} {number}.0 {number}.9 {text}",
}


@pytest.fixture(autouse=True)
def in_corpus(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


FILES = {
    "a.trn": "we went home (s-1)\n",
    "a.stm": "r 1 s 0 3 we went home\n",
    "a.ctm": "r 1 0.0 0.5 we\n",
    "a.txt": "We went home.\n",
    "sw1001A-ms98-a-trans.text": "sw1001A-ms98-a-0001 0.0 3.0 we went home\n",
}


@pytest.fixture
def write(tmp_path):
    """Writes a file, by default with its text in `FILES`, and returns its name."""

    def write(name, text=None):
        (tmp_path / name).write_text(FILES[name] if text is None else text)
        return name

    return write


@pytest.mark.parametrize("chosen_in", ["the call", "the configuration"])
@pytest.mark.parametrize(
    ("rule", "name", "need"),
    [
        ("boundary-energy", "a.stm", "--audio"),
        ("silent-utterance", "a.trn", "--audio"),
        ("silence-padding", "sw1001A-ms98-a-trans.text", "word times"),
        ("overlap", "a.trn", "utterances with times"),
        ("reversed-times", "a.txt", "times"),
        ("speech-rate", "a.ctm", "utterances with times"),
        ("gap", "a.stm", "account for all time"),
        ("utterance-id", "a.txt", "ids"),
        ("word-alignment", "sw1001A-ms98-a-trans.text", "word file"),
        ("turn-label", "a.trn", "label"),
    ],
)
def test_it_is_an_error_if_no_selected_rule_can_run(write, chosen_in, rule, name, need):
    options = {"select": [rule]} if chosen_in == "the call" else {}
    write("conventions.toml", 'convention = "isip"\n' + ("" if options else f'select = ["{rule}"]'))
    for function in (conventions.check, conventions.fix):
        with pytest.raises(conventions.ConfigError, match=f"{name}.*`{rule}` needs .*{need}"):
            function(write(name), **options)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ("select = []", "no rule is selected"),
        ('select = ["numeral"]\nignore = ["numeral"]', "no rule is selected"),
        ('select = ["numeral"]\nper-file-ignores = { "*.trn" = ["numeral"] }', "per-file-ignores"),
    ],
)
def test_an_empty_selection_is_an_error(write, settings, cause):
    write("conventions.toml", settings)
    with pytest.raises(conventions.ConfigError, match=cause):
        conventions.check(write("a.trn"))


@pytest.mark.parametrize(
    "flags",
    [
        [],
        ["--exit-zero"],
        ["--fix"],
        ["--diff"],
        ["--statistics"],
        ["--output-format", "json"],
        ["--write-baseline", "b.json"],
    ],
    ids=" ".join,
)
def test_the_command_fails_and_gives_no_result_when_no_rule_can_run(cli, write, tmp_path, flags):
    result = cli("check", write("a.trn"), "--convention", "isip", "--select", "overlap", *flags)
    assert (result.returncode, result.stdout) == (2, "")
    assert "no selected rule can run" in result.stderr and "No findings" not in result.stderr
    assert not (tmp_path / "b.json").exists()


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("function", [conventions.write_baseline, conventions.report])
def test_no_baseline_or_page_is_written_of_a_check_that_checked_nothing(write, tmp_path, function):
    with pytest.raises(conventions.ConfigError, match="`overlap` needs"):
        function(write("a.trn"), "written", select=["overlap"])
    with pytest.raises(conventions.ReadError, match="no utterance"):
        function(write("a.trn", ""), "written")
    assert not (tmp_path / "written").exists()
    function([write("a.trn"), write("a.stm")], "written", select=["overlap"])
    assert (tmp_path / "written").exists()


def test_a_rule_with_audio_still_needs_times(write, tmp_path):
    (tmp_path / "audio").mkdir()
    soundfile.write(tmp_path / "audio" / "a.wav", speech(2, [(0.5, 1.5)]), RATE)
    with pytest.raises(conventions.ConfigError, match=r"`boundary-energy` needs .*times"):
        conventions.check(write("a.ctm"), select=["boundary-energy"], audio="audio/a.wav")


def test_text_on_which_no_rule_can_run_is_an_error_but_blank_text_is_not():
    with pytest.raises(conventions.ConfigError, match="`overlap` needs"):
        conventions.check_text("we went home", select=["overlap"])
    assert conventions.check_text("") == []


@pytest.mark.parametrize("jobs", [1, 2])
def test_in_a_mixed_corpus_a_rule_need_only_run_on_some_files(cli, write, jobs):
    files = write("a.trn"), write("a.stm"), write("b.trn", "")
    result = cli("check", *files, "--select", "overlap,word-alignment", "--jobs", jobs)
    assert result.returncode == 0
    assert "nothing was checked in a.trn: no selected" in result.stderr
    assert "nothing was checked in b.trn: there is no utterance" in result.stderr
    assert re.findall("`(.*)` did not run", result.stderr) == ["word-alignment"]


@pytest.mark.parametrize("key", ["select", "extend-select"])
def test_a_rule_that_was_asked_for_and_never_ran_is_named(write, key):
    write("conventions.toml", f'convention = "isip"\n{key} = ["numeral", "overlap"]')
    with pytest.warns(UserWarning) as told:
        assert conventions.check(write("a.trn")) == []
    assert [(str(each.message), each.filename) for each in told] == [
        ("`overlap` did not run: it needs utterances with times", __file__)
    ]


@pytest.mark.parametrize(
    ("name", "text"),
    [("a.trn", ""), ("a.stm", ";; a comment\n"), ("a.txt", "\n \n"), ("a.csv", "id,text\n"), ("a.jsonl", "")],
)
def test_a_run_that_meets_no_utterance_fails(write, name, text):
    with pytest.raises(conventions.ReadError, match=name):
        conventions.check([write(name, text), write("b.ctm", "")])


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", "id,text\n1,\n2, \n"),
        ("a.trn", " (s-1)\n"),
        ("a.stm", "r 1 s 0 3\n"),
        ("a.jsonl", '{"id": "1", "text": ""}\n'),
    ],
)
def test_a_run_whose_utterances_are_all_blank_fails(cli, write, name, text):
    result = cli("check", write(name, text), "--exit-zero")
    assert (result.returncode, result.stdout) == (2, "")
    assert f"{name}: nothing was checked: there is no utterance with text" in result.stderr
    with pytest.warns(UserWarning, match=f"nothing was checked in {name}"):
        assert conventions.check([name, write("a.txt")]) == []
    assert [finding.rule for finding in conventions.check(name, convention="isip")][:1] == ["empty-utterance"]


def test_nor_do_blank_intervals_no_input_or_no_paths_pass(cli, textgrid_of):
    assert cli("check", textgrid_of(" ")).returncode == cli("check", "-").returncode == 2
    with pytest.raises(conventions.ConfigError, match="no file or folder"):
        conventions.check(iter([]))


def test_files_that_are_all_excluded_pass_with_a_note(cli, write):
    write("conventions.toml", 'exclude = ["*.trn"]')
    for paths in ([write("a.trn")], ["-", "--stdin-filename", "a.trn"]):
        result = cli("check", *paths)
        assert result.returncode == 0 and "nothing was checked: `exclude` leaves out a.trn" in result.stderr
    with pytest.warns(UserWarning, match="leaves out a.trn"):
        assert conventions.check("a.trn") == []
    result = cli("check", ".")
    assert result.returncode == 2 and "`exclude` leaves out every transcript" in result.stderr


def test_an_unreadable_file_is_in_the_output_for_ci(cli, write, side):
    files = side("oh alright").name, write("b.stm", "r 1 s 0 1 hello\nr 1 s\n")
    sarif, github, array = (
        cli("check", *files, "--output-format", each) for each in ("sarif", "github", "json")
    )
    assert {sarif.returncode, github.returncode, array.returncode} == {2}
    (run,) = json.loads(sarif.stdout)["runs"]
    assert [each["ruleId"] for each in run["results"]] == [
        each["id"] for each in run["tool"]["driver"]["rules"]
    ]
    for each in (run["results"][1], *run["invocations"][0]["toolExecutionNotifications"]):
        place = each["locations"][0]["physicalLocation"]
        assert (place["artifactLocation"]["uri"], place["region"]) == ("b.stm", {"startLine": 2})
    assert github.stdout.splitlines()[1].startswith("::error file=b.stm,line=2,title=not checked::b.stm:2: ")
    # Programs take each object of the array for a rule's finding.
    assert [each["rule"] for each in json.loads(array.stdout)] == ["preferred-spelling"]


def test_an_error_that_stops_the_run_is_in_the_output_for_ci(cli, write, side, tmp_path):
    (tmp_path / "later").mkdir()
    write("later/conventions.toml", 'select = ["overlap"]\nrules.overlap.tolerance = 1')
    files = side("oh alright"), write("later/a.stm", FILES["a.stm"])
    (run,) = json.loads(cli("check", *files, "--output-format", "sarif").stdout)["runs"]
    (invocation,) = run["invocations"]
    assert len(run["results"]) == 1 and not invocation["executionSuccessful"]
    assert "tolerance" in invocation["toolExecutionNotifications"][0]["message"]["text"]
    assert "::error title=conventions::" in cli("check", *files, "--output-format", "github").stdout


@pytest.mark.parametrize(
    ("format", "count", "told"),
    [
        ("github", 10, None),
        ("github", 11, "only 10 annotations of each kind"),
        ("sarif", 5_000, None),
        ("sarif", 5_001, "shows only 5,000"),
        ("sarif", 25_001, "refuses one with over 25,000"),
    ],
)
def test_passing_githubs_limits_is_said(cli, side, format, count, told):
    result = cli("check", side(*["oh alright"] * count), "--output-format", format)
    assert result.stdout.count("is written `all right`") == count
    for output in (result.stdout, result.stderr):
        assert told in output if told else "GitHub" not in output


@pytest.fixture
def new_after(tmp_path):
    """The lines with a new finding, once accepted utterances are replaced by others."""

    def check(format, old, new):
        path = tmp_path / "call.txt"
        options = {"format": format, "convention": "isip", "select": ["preferred-spelling"]}

        def write(texts):
            rows = (ROWS[format].format(number=number, text=text) for number, text in enumerate(texts, 1))
            path.write_text("\n".join(rows) + "\n")

        write(old)
        (tmp_path / "b.json").unlink(missing_ok=True)
        assert conventions.write_baseline(path, "b.json", **options).added >= len(old)
        write(new)
        return [finding.line for finding in conventions.check(path, baseline="b.json", **options)]

    return check


@pytest.mark.parametrize("format", ROWS)
@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("it was alright", "alright so wholly different words"),
        ("alright so wholly different words", "it was alright"),
        ("it was alright", "he is alright"),
        ("alright", "we all thought the food alright"),
        ("oh alright", "oh we drove to the lake and the road was alright"),
        ("and the dog was alright after his long stay at the vet", "and alright we can talk about taxes"),
    ],
)
def test_an_entry_does_not_accept_a_different_utterance(new_after, format, old, new):
    assert new_after(format, [old], [new]) == [1]


@pytest.mark.parametrize("format", ROWS)
@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("alright", "alright whatsoever"),
        ("oh it was alright", "it was alright"),
        ("it was alright", "it is alright"),
        ("its ok alright", "It's OK alright"),
    ],
)
def test_an_entry_follows_its_utterance_through_a_small_edit(new_after, format, old, new):
    assert new_after(format, [old], [new]) == []


def lines_with_a_fault(vocabulary, most_words, count=300):
    chance = random.Random(1)
    lines = [chance.choices(vocabulary, k=chance.randint(0, most_words)) for _ in range(count)]
    return with_a_word(map(" ".join, lines), "alright")


def with_a_word(lines, word):
    chance = random.Random(word)
    return [
        " ".join([*words[:at], word, *words[at:]])
        for words in map(str.split, lines)
        for at in [chance.randint(0, len(words))]
    ]


@pytest.mark.parametrize("format", ROWS)
@pytest.mark.parametrize(
    "lines",
    [
        ["it was alright"] * 300,
        lines_with_a_fault(["oh", "yes"], 7),
        lines_with_a_fault([f"word{number}" for number in range(500)], 90),
    ],
    ids=["all the same", "each like many others", "longer than an entry holds"],
)
def test_findings_stay_accepted_when_a_word_is_added_to_each_line(new_after, format, lines):
    assert new_after(format, lines, with_a_word(lines, "yes")) == []
    assert len(new_after(format, lines, [*with_a_word(lines, "yes"), lines[0]])) == 1


@pytest.mark.parametrize("format", ["plain", "stm"])
def test_a_finding_is_compared_with_few_entries_however_many_there_are(new_after, monkeypatch, format):
    compared, compare = [], likeness.likeness
    monkeypatch.setattr(likeness, "likeness", lambda *pair: compared.append(1) or compare(*pair))
    counts = []
    for count in (100, 1000):
        lines = [f"line w{number} was alright" for number in range(count)]
        assert new_after(format, lines, [f"so {line} then" for line in lines]) == []
        counts.append(len(compared))
        compared.clear()
    assert 0 < counts[1] <= 12 * counts[0]


def test_an_entry_stays_with_its_utterance_when_another_has_the_same_times(tmp_path):
    path, options = tmp_path / "clips.csv", {"convention": "isip", "select": ["preferred-spelling"]}
    path.write_text("id,start,end,text\nu1,0,2,oh alright\nu2,0,2,oh well\n")
    conventions.write_baseline(path, "b.json", **options)
    path.write_text("id,start,end,text\nu1,0,2,oh all right\nu2,0,2,oh alright\n")
    assert [each.utterance for each in conventions.check(path, baseline="b.json", **options)] == ["u2"]


def test_an_entry_for_a_label_stays_with_its_turn(tmp_path):
    path, baseline = tmp_path / "call.txt", tmp_path / "b.json"
    options = {"convention": "ldc", "select": ["turn-label"]}

    def new_lines(first, third):
        path.write_text(f"A:{first}Do you garden?\n\nB:  A little.\n\nA:{third}So do I.\n")
        return [finding.line for finding in conventions.check(path, baseline=baseline, **options)]

    baseline.write_text('{"version": 1, "accepted": []}')
    assert new_lines(" ", "  ") == [1]
    conventions.write_baseline(path, baseline, **options)
    assert (new_lines(" So ", "  "), new_lines("  ", " ")) == ([], [5])

    # The first release stored such an entry with no words.
    stored = json.loads(baseline.read_text())
    del stored["accepted"][0]["after"]
    baseline.write_text(json.dumps(stored))
    assert (new_lines(" ", "  "), len(new_lines(" ", " "))) == ([], 1)


@pytest.mark.parametrize(
    "text", ["hello [silence]", "[silence] hello [silence] [silence]", "[silence] hello <b_aside>"]
)
def test_silence_beside_a_word_does_not_hide_a_low_rate(side, textgrid_of, text):
    def messages(path):
        return [each.message for each in conventions.check(path, select=["speech-rate"], convention="isip")]

    expected = messages(side("[silence]", "hello"))
    assert len(expected) == 1
    assert messages(side("[silence]", text)) == messages(textgrid_of("", text)) == expected


@pytest.fixture
def textgrid_of(tmp_path):
    """Writes a TextGrid of these texts, three seconds each."""

    def write(*texts):
        end = 3 * len(texts)
        lines = ['File type = "ooTextFile"', 'Object class = "TextGrid"', "", 0, end, "<exists>", 1]
        lines += ['"IntervalTier"', '"Ann"', 0, end, len(texts)]
        lines += [each for n, text in enumerate(texts) for each in (3 * n, 3 * n + 3, f'"{text}"')]
        (tmp_path / "talk.TextGrid").write_text("\n".join(map(str, lines)) + "\n")
        return tmp_path / "talk.TextGrid"

    return write
