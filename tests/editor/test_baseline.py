import json
import shutil

import pytest

import conventions

pytestmark = pytest.mark.filterwarnings("ignore:stale baseline entry")


@pytest.fixture(autouse=True)
def in_corpus(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def entries(name="b.json"):
    with open(name, encoding="utf-8") as file:
        return json.load(file)["accepted"]


def new(path=".", **options):
    return [
        (f.line, f.before.split()[-1], f.text) for f in conventions.check(path, baseline="b.json", **options)
    ]


def edit(path, old, replacement):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, replacement))


@pytest.mark.parametrize(
    ("after", "expected"),
    [
        (["so it was alright with me", "yes it was"], []),
        (["um so that is alright by us", "yes it was"], []),
        (["so it was alright with me", "yes it was alright"], [(2, "was", "alright")]),
        (["so it was alright with me", "so it was alright with me"], [(2, "was", "alright")]),
        (["oh alright so it was alright with me", "yes it was"], [(1, "oh", "alright")]),
        (["so it was alright with me oh alright", "yes it was"], [(1, "oh", "alright")]),
        (["so it was fine with me oh alright", "yes it was"], [(1, "oh", "alright")]),
        (["yes it was", "so it was alright with me"], [(2, "was", "alright")]),
        (["so it was kinda alright with me", "yes it was"], [(1, "was", "kinda")]),
    ],
)
def test_an_entry_accepts_its_own_finding_and_no_other(side, after, expected):
    conventions.write_baseline(side("so it was alright with me", "yes it was"), "b.json")
    side(*after)
    assert new() == expected


def test_entries_survive_renumbering_a_moved_checkout_and_other_line_ends(side, tmp_path, monkeypatch):
    path = side("well yes it is", "it was alright")
    conventions.write_baseline(path, "b.json")
    moved = tmp_path / "moved"
    moved.mkdir()
    shutil.move("b.json", moved)
    lines = ["0001 0 1.5 well yes", "0002 1.5 3.1 it is", "0003 3.1 6 it was alright"]
    (moved / path.name).write_bytes("".join(f"sw1001A-ms98-a-{line}\r\n" for line in lines).encode())
    (tmp_path / "link").symlink_to(moved)
    for folder in ("moved", "link"):
        assert conventions.check(folder, baseline=moved / "b.json") == []


def test_a_gap_that_grows_is_new(side):
    path = side("well yes it is", "it was fine")
    edit(path, "0.000000 3.000000", "0.000000 2.900000")
    conventions.write_baseline(path, "b.json")
    assert new() == []
    edit(path, "2.900000", "2.100000")
    assert [f.rule for f in conventions.check(path, baseline="b.json")] == ["gap"]


def test_a_reworded_message_or_another_hint_is_not_new(side, tmp_path):
    conventions.write_baseline(side("we recieved it"), "b.json")
    edit(tmp_path / "b.json", "is not in the lexicon; did you mean `", "is unlisted; try `x")
    assert new() == []


def test_lines_with_no_ids_or_times_are_known_by_their_words(tmp_path):
    path, options = tmp_path / "notes.txt", {"convention": "isip", "format": "plain"}
    path.write_text("so it was alright with me\n")
    conventions.write_baseline(path, "b.json", **options)
    path.write_text("hello there\n\nso it was alright with us\n")
    assert new(path, **options) == []
    path.write_text("so it was fine with me\nthe food there looked alright yesterday evening\n")
    assert new(path, **options) == [(2, "looked", "alright")]


def test_fix_leaves_an_accepted_finding_however_much_changes_around_it(tmp_path):
    path, options = tmp_path / "notes.txt", {"convention": "isip", "format": "plain"}
    path.write_text("mhm alright mhm mhm mhm mhm\n")
    conventions.write_baseline(path, "b.json", select=["preferred-spelling"], **options)
    conventions.fix(path, baseline="b.json", **options)
    assert path.read_text() == "um-hum alright um-hum um-hum um-hum um-hum\n"


def test_rewriting_keeps_reasons_and_what_did_not_run(cli, side, tmp_path):
    first, second = side("alright then mhm", "it was kinda hot"), side("oh alright", name="sw1002A")
    assert cli("check", ".", "--write-baseline", "b.json").returncode == 0
    edit(tmp_path / "b.json", '"reason": ""', '"reason": "said so", "reviewer": "é"')
    unchanged = (tmp_path / "b.json").read_bytes()
    cli("check", ".", "--write-baseline", "b.json", "--jobs", 2)
    assert (tmp_path / "b.json").read_bytes() == unchanged

    side("oh alright then yes", "it was sorta hot")
    second.write_text("unreadable\n")
    result = cli("check", ".", "--write-baseline", "b.json", "--select", "preferred-spelling")
    assert result.returncode == 2 and "1 added, 1 stale removed" in result.stderr
    assert [(e["path"], e["text"], e["reason"], e.get("reviewer")) for e in entries()] == [
        (first.name, "mhm", "said so", "é"),
        (first.name, "alright", "said so", "é"),
        (first.name, "sorta", "", None),
        (second.name, "alright", "said so", "é"),
    ]


def test_stale_entries_are_judged_only_for_what_ran_and_pruning_accepts_nothing(cli, side, tmp_path):
    first, second = side("alright then mhm"), side("oh alright", name="sw1002A")
    conventions.write_baseline(".", "b.json")
    side("fine then kinda")
    second.unlink()

    def stale(*arguments):
        told = cli("check", "--baseline", "b.json", *arguments).stderr
        return sorted(line.split("`")[1] for line in told.splitlines() if line.startswith("stale:"))

    assert stale(first, "--ignore", "hesitation-spelling") == ["alright"]
    with pytest.warns(UserWarning, match="stale baseline entry: .*`alright`"):
        conventions.check(first, baseline="b.json", select=["preferred-spelling"])
    assert stale(".") == ["alright", "alright", "mhm"]
    conventions.write_baseline(".", "b.json", select=["gap"])
    assert len(entries()) == 3
    assert cli("check", ".", "--prune-baseline", "b.json").returncode == 1
    assert entries() == []


def test_entries_of_other_tiers_and_of_audio_rules_are_not_stale(cli, textgrid):
    path = textgrid(A=[(0, 9, "oh alright")], B=[(0, 9, "oh kinda")])
    conventions.write_baseline(path, "b.json", select=["preferred-spelling"])
    edit(
        path.with_name("b.json"),
        "[\n",
        '[{"path": "talk.TextGrid", "rule": "speech-in-silence", "tier": "A", "text": "", "message": ""},',
    )
    result = cli(
        "check", path, "--prune-baseline", "b.json", "--tier", "A", "--extend-select", "speech-in-silence"
    )
    assert len(entries()) == 3 and "there is no --audio" in result.stderr


def test_a_finding_in_the_word_file_is_accepted_and_goes_stale(cli, side, word_file):
    words = word_file(side("yes it is"))
    edit(words, "1.000000 2.000000", "1.100000 2.000000")
    assert conventions.write_baseline(".", "b.json").added == 1
    assert new(words) == []
    edit(words, "1.100000", "1.000000")
    assert "stale: " in cli("check", words, "--baseline", "b.json").stderr


def test_the_configurations_baseline_serves_python_standard_input_and_other_folders(cli, side, tmp_path):
    path = side("oh alright")
    (tmp_path / "conventions.toml").write_text('baseline = "review/b.json"\n')
    assert "no such baseline" in cli("check", path).stderr
    (tmp_path / "review").mkdir()
    assert cli("check", path, "--write-baseline", "review/b.json").returncode == 0
    assert conventions.check(path) == []
    assert cli("check", "-", "--stdin-filename", path.name, stdin=path.read_text()).returncode == 0
    assert cli("check", path, "--no-baseline").returncode == 1
    shutil.copy("review/b.json", "b.json")
    assert "its paths start from" in cli("check", path, "--baseline", "b.json").stderr


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('{"version": 2, "findings": {}}', "of version 2, .* upgrade"),
        ('{"version": 1, "accepted": [\n<<<<<<< HEAD\n', "b.json:2: .* not valid JSON"),
        ('[{"rule": "gap"}]', "is not a baseline"),
        ("[" * 100_000, "is not a baseline"),
        ('{"version": 1, "accepted": [{"path": "a"}]}', "entry 1 has no `message`"),
        (
            '{"version": 1, "accepted": [{"path": 1, "rule": "", "text": "", "message": ""}]}',
            "text in quotes",
        ),
        (
            '{"version": 1, "accepted": [{"path": "", "rule": "", "text": "", "message": "", "end": NaN}]}',
            "seconds",
        ),
    ],
    ids=range(7),
)
def test_a_file_that_is_no_baseline_is_refused_and_never_overwritten(side, tmp_path, content, cause):
    (tmp_path / "b.json").write_text(content)
    with pytest.raises(conventions.ConfigError, match=cause):
        conventions.write_baseline(side("oh alright"), "b.json")
    assert (tmp_path / "b.json").read_text() == content


def test_a_version_1_file_opens(side, tmp_path):
    """Users have files like this one. Never change it."""
    (tmp_path / "b.json").write_text(
        '\ufeff{"version": 1, "accepted": [\r\n{"path": "sw1001A-ms98-a-trans.text",'
        ' "rule": "preferred-spelling",'
        ' "utterance": "sw1001A-ms98-a-0001", "speaker": "sw1001A", "start": 0, "end": 3.0, "before": "oh",'
        ' "text": "alright", "message": "write `all right`, not `alright`"}\r\n]}',
        encoding="utf-8",
    )
    side("oh alright")
    assert new() == []


def test_the_real_corpus_passes_with_its_baseline_but_for_one_planted_fault(cli, data, tmp_path):
    # Links to all of it, but for one folder that is copied so that it can be changed.
    corpus = tmp_path / "corpus"
    corpus.mkdir()
    for each in (data / "switchboard").iterdir():
        shutil.copytree(each, corpus / "20") if each.name == "20" else (corpus / each.name).symlink_to(each)
    cli("check", "corpus", "--write-baseline", "b.json")
    result = cli("check", "corpus", "--baseline", "b.json")
    assert (result.returncode, result.stderr) == (0, "") and len(entries()) > 1000

    transcript = min(corpus.glob("20/*/*-trans.text"))
    for path in (transcript, transcript.with_name(transcript.name.replace("trans", "word"))):
        path.chmod(0o644)
        path.write_text(path.read_text().replace(" yeah", " yeahh", 1))
    found = json.loads(cli("check", "corpus/20", "--baseline", "b.json", "--output-format", "json").stdout)
    assert [(each["rule"], each["text"]) for each in found] == [("unknown-word", "yeahh")]


@pytest.mark.parametrize(
    ("name", "row"),
    [
        ("all.stm", "{} 1 ann 0 3 {}\n"),
        ("all.jsonl", '{{"audio_filepath": "{}.wav", "duration": 3, "text": "{}"}}\n'),
    ],
)
def test_an_entry_does_not_reach_into_another_recording(tmp_path, name, row):
    options = {"convention": "isip", "select": ["preferred-spelling"]}
    (tmp_path / name).write_text(row.format("one", "oh alright") + row.format("two", "oh well"))
    conventions.write_baseline(name, "b.json", **options)
    assert new(name, **options) == []
    (tmp_path / name).write_text(row.format("one", "oh all right") + row.format("two", "oh alright"))
    assert [line for line, *_ in new(name, **options)] == [2]


def test_a_fault_in_a_wholly_retyped_utterance_is_new(side):
    side("alright we went home")
    conventions.write_baseline(".", "b.json")
    side("nothing like that was alright")
    assert new() == [(1, "was", "alright")]
