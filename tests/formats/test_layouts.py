"""Line layouts: the built-in ones, a user's own pattern, and the advice where no reader knows a file."""

import re
import shlex

import pytest

import conventions
from conventions import ConfigError, ReadError
from conventions.api import Source
from conventions.settings.workspace import Workspace
from conventions_plugins.formats._layout_table import built_in
from tests.formats.laid_out import BUILT_IN, TEXTS
from tests.formats.samples import SAMPLES, read, write

each_built_in = pytest.mark.parametrize("layout", BUILT_IN)
FIXING = {"convention": "isip", "select": ["preferred-spelling"]}


def rows(path, **options):
    def seconds(time):
        return None if time is None else time / 1e6

    utterances = sorted(read(path, **options), key=lambda each: each.place.record)
    return [(each.tier.speaker, (seconds(each.start), seconds(each.end)), each.text) for each in utterances]


def expected(layout):
    _, _, speakers, times = BUILT_IN[layout]
    return list(zip(speakers, times, TEXTS, strict=True))


def test_each_built_in_layout_has_a_sample():
    assert {each.layout.name for each in built_in()} == {*BUILT_IN, "timit-words"}


@each_built_in
@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text,
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: "\n" + text.replace("\n", " \n\n").rstrip(),
        lambda text: "Talk about baking\n\n" + text,
    ],
    ids=["clean", "windows", "old-mac", "blanks", "title"],
)
def test_a_built_in_layout_needs_no_flag(tmp_path, layout, saved):
    name, text, *_ = BUILT_IN[layout]
    path = write(tmp_path, name, saved(text))
    assert rows(path) == rows(path, layout=layout) == expected(layout)
    assert read(path).as_typed == {"layout": layout}


@each_built_in
def test_a_finding_has_its_place_and_a_fix_changes_nothing_else(tmp_path, layout):
    name, text, *_ = BUILT_IN[layout]
    path = write(tmp_path, name, text.replace("\n", "\r\n"))
    (finding,) = conventions.check(path, **FIXING)
    assert text.split("\n")[finding.line - 1][finding.column - 1 :].startswith("alright")
    conventions.fix(path, **FIXING)
    assert path.read_bytes() == text.replace("alright", "all right").replace("\n", "\r\n").encode()


@pytest.mark.parametrize(
    ("layout", "right", "wrong", "cause"),
    [
        ("audacity", "2.000000\t4", "2.0x\t4", "a tab at column 4, and found `x"),
        ("fisher", "B: was", "B was", "expected `:`"),
        ("babel", "[61.000]", "[61.000", "expected `]` at column 8"),
        ("timit", "32000 64000", "32000", "a time for {end} at column 7, and found `was it"),
        ("whisper-log", "00:04.000]", "]", "a time such as 0:01:02 for {end}"),
        ("meeting", "Speaker 1  1:01", "Speaker 1  1;01", "a time such as 0:01:02 for {start}"),
        ("meeting", "1:01", "1:75", "`1:75` is not a time"),
        ("zoom", "[ann lee] 14:01:01", "[ann lee]", "a time"),
        ("stamped", "[00:01:01] Ann:", "Ann:", "expected `[` at column 1"),
        ("stamped", "[00:01:01] Ann:", "[00:01:01] Ann", "expected `:`"),
        ("stamped", "[00:00:01]", "00:00:01]", "expected `[` at column 1"),
        ("fisher", "0.50 2", "O.50 2", "a time such as 1.25 for {start}"),
        ("meeting", "Speaker 1  1:01", "Speaker 1  1 01", "a time such as 0:01:02 for {start}"),
        ("markdown", "**Ben:**", "**Ben**", "expected `:`"),
        ("festival", 'it was" )', "it was )", 'expected `"`'),
        ("ljspeech", "it was|it was", "it was|it|was", "the end of the line at column 16"),
    ],
)
def test_a_line_that_does_not_fit_gets_its_place_and_cause(tmp_path, layout, right, wrong, cause):
    name, text, *_ = BUILT_IN[layout]
    with pytest.raises(ReadError, match=re.escape(cause)) as raised:
        read(write(tmp_path, name, text.replace(right, wrong)))
    assert raised.value.line == text[: text.index(right)].count("\n") + 1


def _with_times(line, *times):
    said = zip(times, ["Ann", "Cy", "Ann", "Ben", "Ann"], strict=True)
    return "".join(f"{line}\n".format(time=time, who=who) for time, who in said)


@pytest.mark.parametrize("row", [0, 1, 4])
@pytest.mark.parametrize(
    "damage", [("0", "O"), ("1", "l"), (":", "："), (":", "-"), (":", "'"), (r"\d", "?"), ("$", "x")], ids=str
)
@pytest.mark.parametrize(
    "line",
    [
        "{who}  {time}\nso then\n",
        "{who} {time}\nso then",
        "[{who}] {time}\nso then",
        "{time}\nso then",
        "{time},09:00\nso then\n",
        "[{time}] so then",
        "{time} {who}: so then",
        "{who} ({time}): so then",
    ],
)
def test_a_damaged_time_is_no_word(tmp_path, line, damage, row):
    times = ["00:10", "00:12", "01:01", "01:05", "01:15"]
    times[row] = re.sub(*damage, times[row])
    text = _with_times(line, *times)
    with pytest.raises(ReadError) as raised:
        read(write(tmp_path, "a.txt", text))
    assert raised.value.line == text[: text.index(times[row])].count("\n") + 1


@pytest.mark.parametrize(
    ("pattern", "text"),
    [
        ("{start} {end} {speaker}: {text...}", "1,0 2,0 A: so\nO,5x 12,5x B: no\n14,0 15,0 A: oh\n"),
        ("{start:ms} {end:ms} {text...}", "0 900 so\n1O00 2000 no\n2000 2500 oh\n"),
        ("babel", "[0.5]\n[O.9]\nso\n[2.0]\n"),
    ],
)
def test_a_damaged_number_is_no_word(tmp_path, pattern, text):
    with pytest.raises(ReadError, match=r"a\.txt:2: expected "):
        read(write(tmp_path, "a.txt", text), layout=pattern)


@pytest.mark.parametrize(
    ("layout", "line"),
    [
        ("meeting", "{who}  {time}\nso then"),
        ("youtube", "{time}\nso then"),
        ("stamped", "[{time}] {who}: so then"),
    ],
)
def test_numbers_that_were_said_run_on(tmp_path, layout, line):
    said = "Room 237|1999|At 5:30pm|At 5:30 p.m.|At 10:30.|John 3:16-18|Odds 2:1.|Maybe 100.|$100|9-11"
    said = said.replace("|", "\n")
    text = _with_times(line, "0:03", "0:12", "1:01", "1:05", "1:15").replace("then", f"then\n{said}")
    found = rows(write(tmp_path, "a.txt", f"Interview 001\n\n{text}"), layout=layout)
    assert [row[2] for row in found] == [f"so then\n{said}"] * 5


def test_a_whole_caption_may_be_a_number(tmp_path):
    assert rows(write(tmp_path, "a.txt", "0:01\nwe had\n0:58\n100\n1:04\nof them\n"))[1][2] == "100"


@pytest.mark.parametrize(
    ("pattern", "text", "first"),
    [
        (
            "{start} {end} {speaker}: {text}",
            "1 2,5  Dr Ann Lee : at 10:30: go\n",
            ("Dr Ann Lee", (1, 2.5), "at 10:30: go"),
        ),
        ("{speaker} {start} {end} {text}", "Speaker 1 0.5 2.0 3 cats\n", ("Speaker 1", (0.5, 2), "3 cats")),
        ("{speaker} {start} {end} {text}", "Ann 1 2 3 cats\n", ("Ann", (1, 2), "3 cats")),
        ("{start},{end},{text},{speaker}", "1,2,so, then,Ann\n", ("Ann", (1, 2), "so, then")),
        ("{start}-{end} {text}", "59:59-1:0:2.5 so\n", ("", (3599, 3602.5), "so")),
        ("{start:ms}\\t{duration:ms}\\t{text}", "500\t1500\tso\n", ("", (0.5, 2), "so")),
        ("{start:8000} {end:8000} {text}", "4000 16000\n", ("", (0.5, 2), "")),
        ("{text} ({speaker})", "so (we) went (Ann)\n", ("Ann", (None, None), "so (we) went")),
        ("{{{speaker}}} {text}", "{Ann} so\n", ("Ann", (None, None), "so")),
        ("{speaker}\\n{text}\\n{gloss}", "Ann\nalors\nso\n\nBen\noui\nyes\n", ("Ann", (None, None), "alors")),
        (
            "{_}\n{start} to {end}\n{text}\n",
            "7\n1 to 2\nso\nthen\n\n8\n3 to 4\nno\n",
            ("", (1, 2), "so\nthen"),
        ),
        ("{speaker}> {text...}", "ann> so\n  then\nben> no\n", ("ann", (None, None), "so\n  then")),
        ("{speaker:/[a-z]{2}(x)?/}{_:/[0-9]+/} {text}", "ab12 so\n", ("ab", (None, None), "so")),
        ("{speaker}|{text}", "Speaker|Text\nAnn|so\n|\n", ("Ann", (None, None), "so")),
        ("{speaker}|{text}", "Interview|\nAnn|so\n", ("Ann", (None, None), "so")),
        ("{start};{end};{text}", "start;end;text\n1;2;so\n;;\n", ("", (1, 2), "so")),
        ("{speaker}: {text}", "Date: 3 May\n\nann: so\n", ("ann", (None, None), "so")),
    ],
)
def test_a_pattern_of_ones_own(tmp_path, pattern, text, first):
    assert rows(write(tmp_path, "a.txt", text), layout=pattern)[0] == first


def test_the_other_fields(tmp_path):
    path = write(tmp_path, "a.txt", "u1 call B 1 2 Ann clips/x.wav calm: so\n")
    (each,) = read(path, layout="{id} {recording} {channel} {start} {end} {speaker} {audio} {mood}: {text}")
    assert (each.id, each.tier.recording, each.tier.side.audio_channel) == ("u1", "call", 1)
    assert (each.tier.media.path, each.tier.extras) == (tmp_path / "clips/x.wav", {"mood": ["calm"]})


@pytest.mark.parametrize(
    ("pattern", "cause"),
    [
        ("{start} {end}", "needs one {text}"),
        ("{speeker}: {text}", "did you mean {speaker}"),
        ("{time} {text}", "did you mean {start}"),
        ("{speaker: {text}", "opens or closes no field"),
        ("{id}{text}", "nothing parts {text}"),
        ("{id} {id} {text}", "{id} twice"),
        ("{text...} ({id})", "at the very end"),
        ("{start:frames} {text}", "comes a unit"),
        ("{id:/(/} {text}", "not a regular expression"),
        ("{id:/[a-z+/}\t{text}", "not a regular expression: unterminated character set"),
        ("{id:/a)|(b/} {text}", "not a regular expression"),
        ("{_:/(a/} {text} {_:/b)/}", "not a regular expression"),
        ("{id:/(a{999}){999}/} {text}", "repeats"),
        ("audacty", "did you mean `audacity`"),
        ("", "no pattern"),
    ],
)
def test_a_bad_pattern_is_refused_before_any_file_is_read(pattern, cause):
    with pytest.raises(ConfigError, match=re.escape(cause)):
        Workspace({"layout": pattern})


def test_a_bad_key_names_its_file(tmp_path):
    write(tmp_path, "conventions.toml", "layout = '{speaker}'\n")
    with pytest.raises(ConfigError, match=r"conventions\.toml: the layout `\{speaker\}` cannot be used"):
        read(write(tmp_path, "a.txt", "so\n"))


def test_a_pattern_that_runs_away_times_out_and_the_other_files_are_checked(cli, tmp_path):
    write(tmp_path, "all/a.txt", "a" * 60 + " so\n")
    write(tmp_path, "all/b.txt", "aab it was alright\n")
    write(tmp_path, "all/c.txt", "aab so\nno label\n")
    result = cli("check", "all", "--convention", "isip", "--layout", "{speaker:/(a|aa)+b/} {text}")
    assert result.returncode == 2 and "b.txt:1:12" in result.stdout
    assert "a.txt: the layout timed out" in result.stderr and "c.txt:2: expected {speaker}" in result.stderr


def test_the_key_applies_to_the_files_whose_names_give_no_format(tmp_path):
    write(tmp_path, "conventions.toml", "layout = '{speaker}|{text}'\n")
    for name in ("a.txt", "b.csv", "c.talk"):
        write(tmp_path, name, "ann|one\n")
    write(tmp_path, "d.csv", "id,text\nu1,two\n")
    write(tmp_path, "e.trn", "three (u2)\n")
    assert [each.text for each in conventions.normalize(tmp_path)] == ["ONE", "ONE", "ONE", "TWO", "THREE"]


def test_a_hypothesis_need_not_be_in_the_layout(tmp_path):
    reference = write(tmp_path, "ref.txt", "u1/ann/we baked\nu2/ben/it was\n")
    for hypothesis in (reference, write(tmp_path, "hyp.txt", "we baked (u1)\nit was (u2)\n")):
        total = conventions.score(reference, hypothesis, layout="{id}/{speaker}/{text}").systems[0].total
        assert (total.words, total.errors) == (4, 0)


def test_times_in_a_doubtful_unit_are_refused(tmp_path):
    with pytest.raises(ReadError, match=r"name their unit.*\{start:ms\}"):
        read(write(tmp_path, "a.txt", "0 2500 good morning\n"), layout="{start} {end} {text}")


def test_turns_with_one_stamp_say_so_and_are_not_judged_by_their_lengths(tmp_path):
    path = write(tmp_path, "a.txt", "[0:05] Ann: so\n[0:05] Ann: no\n[9:00] Ben: oh\n[0:08] Ann: yes\n")
    assert "only start times" in read(path).notes[0]
    found = conventions.check(path, select=["overlap", "reversed-times", "long-utterance"])
    assert [(each.rule, each.line) for each in found] == [("reversed-times", 3)]


@pytest.mark.parametrize(
    ("text", "moved"),
    [
        ("0,50 3,00 A: so\n", "0,50 62,25 A: so\n"),
        ("[00:00.500 --> 00:03.000] so\n", "[00:00.500 --> 01:02.250] so\n"),
        ("[0.5]\nso\n[3.0]\n", "[0.5]\nso\n[62.25]\n"),
        ("Ann\t\t0.5\t3.0\t2.5\tso\n", "Ann\t\t0.5\t3.0\t2.5\tso\n"),
    ],
)
def test_a_time_is_moved_in_its_own_style_unless_it_is_typed_twice(tmp_path, text, moved):
    transcript = Workspace({}).open(write(tmp_path, "a.txt", text))
    edits = transcript.format.replace_time(transcript.document.tiers[0][0], "end", 62_250_000)
    assert transcript.document.source.edited(edits).text == moved


def test_festivals_escapes(tmp_path):
    text = '( a_1 "we said \\"so\\" alright" )\n'
    path = write(tmp_path, "a.txt", text)
    assert rows(path)[0][2] == 'we said "so" alright'
    conventions.fix(path, **FIXING)
    assert path.read_text() == text.replace("alright", "all right")


def test_elans_export_leaves_out_a_translation(tmp_path):
    path = write(tmp_path, "a.txt", "tx\tAnn\t500\t2000\t1500\talors oui\nft\tAnn\t500\t2000\t1500\tso yes\n")
    assert rows(path) == [("Ann", (0.5, 2), "alors oui")]
    assert rows(path, tiers=["ft"])[0][2] == "so yes"


def test_timits_words_are_not_counted_twice(tmp_path):
    write(tmp_path, "sa1.txt", "0 16000 We baked.\n")
    words = write(tmp_path, "sa1.wrd", "0 8000 we\n8000 16000 baked\n")
    assert Workspace({}).find(tmp_path) == [str(tmp_path / "sa1.txt")]
    assert rows(words) == [("", (0, 0.5), "we"), ("", (0.5, 1), "baked")]


@pytest.mark.parametrize(
    ("text", "format"),
    [
        ("u1\t0.5\t2.0\tso then\nu2\t2.5\t3.0\tno\n", "isip"),
        ("rec\tA\t0.1\t0.5\tso\t0.9\nrec\tA\t0.6\t0.7\tthen\t0.8\n", "ctm"),
        ("u1\tso then\nu2\tno\n", "text"),
        ("speaker\ttext\nAnn\tso\nAnn\tno\nAnn\toh\n", "table"),
        (SAMPLES["turns.txt"], "turns"),
    ],
)
def test_the_other_formats_keep_their_files(tmp_path, text, format):
    assert Workspace({}).open(write(tmp_path, "a.txt", text)).format.name == format


@pytest.mark.parametrize(
    ("name", "line", "pattern"),
    [
        ("a.txt", "{n}0000 {n}9000 {text}", "{start:16000} {end:16000} {text}"),
        ("a.txt", "{n}000 {n}900 {text}", "{start:ms} {end:ms} {text}"),
        ("a.csv", "{who},{n}.0,{n}.9,{text}", "{speaker},{start},{end},{text}"),
        ("a.txt", "{n}\t{who}\t{text}", "{_}\\t{speaker}\\t{text}"),
        ("a.txt", "u{n}|{who}|{text}", "{id}|{speaker}|{text}"),
        ("a.txt", "{n}.wav,{text},3.2", "{audio},{text},{_}"),
        ("a.txt", "{who}: {text}", "{speaker}: {text}"),
        ("a.txt", "{n} {who}: {text}", "{_} {speaker}: {text}"),
        ("a.txt", "<{n}.0-{n}.9> {who}: {text}", "<{start}-{end}> {speaker}: {text}"),
        ("a.txt", "0:0{n} | {who} | {text}", "{start}|{speaker}|{text}"),
        ("a.txt", "0:0{n} {who}\n{text}", "{start} {speaker}\\n{text}"),
    ],
)
def test_a_refusal_advises_a_pattern_that_works(tmp_path, name, line, pattern):
    said = enumerate(zip(["ann", "ben", "ann"], TEXTS, strict=True), 1)
    path = write(
        tmp_path, name, "".join(f"{line}\n".format(n=n, who=who, text=text) for n, (who, text) in said)
    )
    with pytest.raises(ReadError, match=re.escape(f"--layout {shlex.quote(pattern)}")):
        read(path)
    assert [row[2] for row in rows(path, layout=pattern)] == TEXTS


def test_fishers_header_implies_its_convention(tmp_path):
    text = BUILT_IN["fisher"][1]
    assert read(write(tmp_path, "a.txt", text)).convention == "fisher"
    assert read(write(tmp_path, "a.txt", text.replace("call1.sph", "Language: eng"))).convention is None


@pytest.mark.parametrize("folder", ["jefferson", "words"])
def test_each_line_of_kiparla_is_a_speaker_and_a_text(data, folder):
    paths = sorted((data / "corpora/kiparla" / folder).iterdir())
    lines = [line.split("\t") for path in paths for line in path.read_text("utf-8").splitlines()]
    found = [[each.tier.speaker, each.text] for path in paths for each in read(path)]
    assert found == [[speaker, text.strip()] for speaker, text in lines] != []


@pytest.mark.parametrize(
    "text",
    [
        "Ann: When?\nBen: 10:30 is fine.\n",
        "Ann: Is 9:15 good?\nBen: 10:30 is fine.\nAnn: 11:00 then.\nBen: Yes.\n",
        "We met at\n10:30\nand left.\n",
        "John 3:16\nwas read first.\nMark 4:12\ncame next.\n",
        "[00:00:00]\nAnn: So.\nBen: No.\nAnn: Oh.\n[00:01:00]\nBen: Yes.\nAnn: Good.\n",
        "u1|ann|so it was\nu2|ben|no it was not\n",
        '"Ann"\t"so"\n"Ann"\t"no"\n"Ann"\t"oh"\n',
    ],
)
def test_what_only_resembles_a_layout_is_not_taken_for_it(tmp_path, text):
    assert not Workspace({}).layout_format().fits(Source(tmp_path / "a.txt", text))


def test_htks_labels_are_read_only_by_a_pattern(tmp_path):
    path = write(tmp_path, "a.lab", "0 5000000 we\n5000000 10000000 baked\n")
    with pytest.raises(ReadError, match="--layout"):
        read(path)
    found = rows(path, layout="{start:10000000} {end:10000000} {word}")
    assert found == [("", (0, 0.5), "we"), ("", (0.5, 1), "baked")]


def test_otters_export_with_no_speakers_needs_no_flag(tmp_path):
    text = BUILT_IN["youtube"][1] + "\nTranscribed by https://otter.ai\n"
    assert rows(write(tmp_path, "a.txt", text)) == expected("youtube")


def test_no_pattern_is_advised_that_would_cut_a_quoted_cell(tmp_path):
    with pytest.raises(conventions.ReadError, match="add a first row") as error:
        read(write(tmp_path, "a.csv", '"Well, so we went",0.5,2.5\n'))
    assert "--layout" not in str(error.value)


def test_inferred_times_give_no_hours_of_speech(tmp_path):
    stats = conventions.stats(write(tmp_path, "a.txt", BUILT_IN["youtube"][1]))
    assert (stats.words, stats.speech_hours, stats.mean_duration) == (9, None, None)
    write(tmp_path, "b.txt", BUILT_IN["audacity"][1])
    stats = conventions.stats(tmp_path)
    assert stats.speech_hours == pytest.approx(5 / 3600)
    assert any("leave out 3 speech utterances" in note for note in stats.notes)
