import os
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import conventions
from conventions.checking.checker import Checker
from conventions.settings.workspace import Workspace
from tests.formats.samples import SAMPLES, elan, elan_tier, read, short_grid, write

GRID = short_grid(("Ann", "so then", "we went"))
BAD = [
    ("a.trn", "hello (u1)\nhello\n", 2, "hello there (sw1001A-0001)"),
    ("a.ref", "hello (u1)\nhello (u2)\nhello\n", 3, "most lines are in the trn format"),
    ("a.stm", "rec A spk 0 1 hi\nrec A spk 1\n", 2, "two times"),
    ("a.stm", "rec A spk 0 1,5 hi\n", 1, "decimal point"),
    ("a.ctm", "rec A 0 1 hi\n\nrec A 1 1\n", 3, "duration and word"),
    ("a.ctm", "rec A 0 1 hi\nrec A 1 1 New York\n", 2, "`York` is not a confidence"),
    ("a.ctm", "rec A 0 1 hi\nrec A * * <ALT_BEGIN>\nrec A 1 1 a\n", 2, "no `<ALT_END>`"),
    ("a.TextGrid", GRID[:-5], 18, "cut short"),
    ("a.TextGrid", GRID.replace("so then", 'so "then"'), 15, "typed twice"),
    ("a.TextGrid", GRID.replace("4\n2\n0", "4\n1\n0"), 16, "the end of the file"),
    ("a.TextGrid", GRID.replace('2\n4\n"we', '2\n4,5\n"we'), 17, "decimal point"),
    ("a.TextGrid", GRID.replace('"TextGrid"', '"Pitch 1"'), 1, "not a TextGrid"),
    ("a.eaf", SAMPLES["a.eaf"][:200], 6, "cut short"),
    ("a.eaf", SAMPLES["a.eaf"].replace("&amp;", "& "), 13, "not well-formed"),
    ("a.eaf", SAMPLES["a.eaf"].replace("?>\n", '?>\n<!DOCTYPE x [<!ENTITY a "b">]>'), 2, "entities"),
    ("a.eaf", elan([0], elan_tier("Ann", ("a", 0, 7, "hi"))), 8, "no time slot `ts7`"),
    ("a.eaf", elan([0], elan_tier("Ann", ("a", "b", "hi"), ("b", "a", "hi"))), 8, "circle"),
    ("a.eaf", elan([0, 1], elan_tier("Ann", ("a", 0, 1, "so <b>we</b>"))), 10, "&lt;"),
    ("a.jsonl", '{"text": "hi"}\n{"text": "h', 2, "not whole JSON"),
    ("a.jsonl", '{"text": "hi"}\n{"txet": "hi"}\n', 2, '"text"'),
    ("a.jsonl", '{"text": "hi", "start": 0, "end": NaN}\n', 1, "possible time"),
    ("a.jsonl", '{"text": "\\ud83d"}\n', 1, "no character"),
    ("a.jsonl", "[" * 100_000, 1, "nested too deeply"),
    ("a.json", '{\n"text": "hi"\n"id": "u1"}\n', 3, "not whole JSON"),
    ("a.json", '[\n{"text": "hi"}\n{"text": "hi"}]\n', 3, "not whole JSON"),
    ("a.json", '[\n{"text": "hi"},\n"hi"]\n', 3, "a JSON object"),
    ("a.csv", "start,end,text\n0,1,hi\n1,,hi\n", 3, "needs a value"),
    ("a.csv", "id,text\nu1,well, hi\n", 2, "put quotes"),
]


@pytest.mark.parametrize(("name", "text", "line", "cause"), BAD, ids=[case[3] for case in BAD])
def test_a_malformed_file_is_named_with_its_line(tmp_path, name, text, line, cause):
    with pytest.raises(conventions.ReadError) as error:
        read(write(tmp_path, name, text))
    assert cause in error.value.cause
    assert error.value.line == line


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("utt2spk", "u1 a\n", r"text:2: `u2` is not in .*utt2spk"),
        ("utt2spk", "u1 a\nu2 a\nu1 b\n", r"utt2spk:3: `u1` is listed twice"),
        ("segments", "u1 r 0 1\nu2 r 1\n", r"segments:2: expected"),
    ],
)
def test_a_kaldi_directory_must_agree_with_itself(tmp_path, name, text, message):
    write(tmp_path, name, text)
    with pytest.raises(conventions.ReadError, match=message):
        read(write(tmp_path, "text", "u1 hi\nu2 hi\n"))


def test_the_other_files_are_still_checked(tmp_path, cli, data):
    write(tmp_path, "b.TextGrid", SAMPLES["a.TextGrid"])
    result = cli("check", data / "samples/eaf/cabnc.eaf", "b.TextGrid", "--convention", "isip")
    assert result.returncode == 2
    assert "cabnc.eaf:129: the XML ends too soon" in result.stderr and "alright" in result.stdout


CHECKER = Checker(Workspace({"convention": "isip"}))
PIECES = [
    '"',
    "\n",
    "\r",
    " ",
    "\t",
    ",",
    "<",
    ">",
    "&",
    "(",
    ")",
    ":",
    "!",
    "\\",
    "{",
    "-",
    "*",
    "²",
    "0",
    "1e999",
]
PIECES += [
    "nan",
    "null",
    "[]",
    "<ALT>",
    "<ALT_BEGIN>",
    "<![CDATA[",
    "<!--",
    "ts1",
    "A:",
    ";;",
    '"start":',
    "\x85",
]
SEEDS = SAMPLES | {
    "b.csv": "speaker;start;end;audio;text\nAnn;0,5;2;a.wav;alright\n",
    "b.jsonl": '{"id": "a", "recording_id": "r", "start": 0, "duration": 2.5, "channel": 0, "text": "er"}\n',
    "c.json": '[\n {"session_id": "m", "start_time": "0", "end_time": 2,\n  "words": "er"},'
    '\n {"start_time": 2, "end_time": 3, "words": ""}\n]',
    "d.jsonl": '{"start": 1, "supervisions": [{"id": "a", "recording_id": "r", "start": 0, "duration": 2, '
    '"channel": [0], "text": "er"}], "recording": {"id": "r", "sources": [{"channels": [0]}]}}\n',
    "c.ctm": "r A * * <ALT_BEGIN>\nr A * * <ALT>\nr A 1 1 alright 0.5\nr A * * <ALT>\nr A * * <ALT_END>\n",
    "sw1A-word.text": "sw1A-0001 0 1 alright\nsw1A-0001 1 2 [silence]\nsw1B-0001 0 1 so\n",
    "b.ctm": "r A * * <ALT_BEGIN>\nr A 1 1 alright\nr A * * <ALT>\nr A 1 1 @\nr A * * <ALT_END>\n",
    "b.TextGrid": '"Praat chronological TextGrid text file"\n'
    '0 2 ! a\n1\n"IntervalTier" "a" 0 2\n1 0 2\n"alright"\n',
    "b.eaf": elan(
        [0, None, 9], elan_tier("a", ("a", 0, 1, ""), ("b", 1, 2, "")), elan_tier("b", ("c", "a", "alright"))
    ),
}


@pytest.mark.parametrize("name", SEEDS)
@settings(max_examples=int(os.environ.get("CONVENTIONS_FUZZ_EXAMPLES", 60)))
@given(st.lists(st.tuples(st.floats(0, 1), st.integers(0, 8), st.sampled_from(["", *PIECES])), max_size=4))
def test_a_damaged_file_is_read_or_refused(name, damage):
    text = SEEDS[name]
    for where, cut, piece in damage:
        at = int(where * len(text))
        text = text[:at] + piece + text[at + cut :]
    try:
        transcript = CHECKER.workspace.open(name, text)
    except conventions.ReadError:
        return
    for each in transcript.document:
        assert 0 <= each.place.text[0] <= each.place.text[1] <= len(text)
    CHECKER.check(transcript)
    for format in ("isip", "textgrid", "eaf", "stm", "ctm", "trn", "jsonl", "table", "turns", "kaldi"):
        with suppress(conventions.ContentError):
            target = CHECKER.workspace.format(format)
            target.writer(target, is_folder=True).write(transcript.document)


def test_a_row_that_says_a_columns_name_is_not_the_header(tmp_path):
    (tmp_path / "indexed.csv").write_text(",text\n0,so then\n1,words\n2,we went\n")
    assert [each.text for each in conventions.normalize(tmp_path / "indexed.csv")] == [
        "SO THEN",
        "WORDS",
        "WE WENT",
    ]


@pytest.mark.parametrize("mark", ["\ufeff", ""])
@pytest.mark.parametrize("encoding", ["utf-32-le", "utf-32-be"])
def test_utf_32_is_named_as_the_cause(tmp_path, mark, encoding):
    with pytest.raises(conventions.ReadError, match="is UTF-32 text; save it as UTF-8"):
        read(write(tmp_path, "a.trn", f"{mark}café au lait (a-1)\n".encode(encoding)))
