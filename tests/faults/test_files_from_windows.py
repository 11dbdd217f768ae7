"""Files, paths and settings as people make them on Windows. All but letter case can be had on any system."""

import subprocess

import pytest

import conventions

SPANISH = "Ana: ¿Qué pasó después?\nJosé: Nada, señora.\nAna: Qué bien.\n"


@pytest.mark.parametrize(
    ("name", "first", "second"),
    [
        ("talk.txt", "Ann: hello there\nBob: good morning\n", "Ann: bye now\nBob: see you\n"),
        ("talk.ctm", "a A 0 1 hello\n", ";; the second\na A 1 1 there\n"),
        ("talk.stm", "a A ann 0 1 hello\n", "a A ann 1 2 there\n"),
        ("sw1001A-ms98-a-trans.text", "sw1001A-ms98-a-0001 0 1 hi\n", "sw1001A-ms98-a-0002 1 2 there\n"),
        ("a.cha", "@Begin\n*CHI:\tmore .\n@End\n", "@Begin\n*MOT:\tyes .\n@End\n"),
        ("a.cha", "@Begin\n*CHI:\tmore .\n", "*MOT:\tyes .\n@End\n"),
        ("a.csv", "id,text\na,hello\n", "id,text\nb,there\n"),
        ("a.csv", '"id","text"\n"a","hello"\n', '"id","text"\n"b","there"\n'),
        ("a.csv", "speaker,text\nann,hello\n", "ann,there\n"),
        ("a.tsv", "start\tend\ttext\n0.5\t1\thello\n", "start\tend\ttext\n1\t2\tthere\n"),
        ("a.nlp", "token|speaker|ts|endTs\nhello|1|0|1\n", "token|speaker|ts|endTs\nthere|1|1|2\n"),
        ("a.nlp", "speaker|token\n1|hello\n", "1|there\n"),
        ("a.jsonl", '{"id": "a", "text": "hello"}\n', '{"id": "b", "text": "there"}\n'),
        ("a.json", '{\n"id": "a", "text": "hello"}\n', '{\n"id": "b", "text": "there"}\n'),
        ("text", "a1 hello\n", "a2 there\n"),
        ("a.txt", "a1|hello\n", "a2|there\n"),
    ],
)
def test_files_that_were_joined_with_their_marks(tmp_path, name, first, second):
    def read(mark):
        (tmp_path / name).write_text(mark + first + mark + second, "utf-8")
        return list(conventions.normalize(tmp_path / name))

    assert read("\ufeff") == read("")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", "id,text\na,hello\nID,Text\nb,text\n"),
        ("a.csv", "utt_id,raw_text\na,hello\nUtt_id,Raw_text\nb,text\n"),
        ("a.nlp", "token|speaker\nhello|1\nToken|Speaker\ntext|2\n"),
    ],
)
def test_the_header_of_a_joined_table_may_be_in_another_case(tmp_path, name, text):
    (path := tmp_path / name).write_text(text)
    assert [each.text for each in conventions.normalize(path)] == ["HELLO", "TEXT"]


@pytest.mark.parametrize("header", ["text,id,speaker", "id,text", "id,text,age", "age,Text,ID"])
def test_a_joined_table_with_other_columns_stops(tmp_path, header):
    (path := tmp_path / "a.csv").write_text(f"id,speaker,text\na,ann,hello\n{header}\nb,there\n")
    with pytest.raises(conventions.ReadError, match=r"a.csv:3:.* a second table starts here"):
        list(conventions.normalize(path))


@pytest.mark.parametrize("header", ["speaker|token", "case|speaker|token"])
def test_a_joined_token_file_with_other_columns_stops(tmp_path, header):
    (path := tmp_path / "a.nlp").write_text(f"token|speaker\nhello|ann\n{header}\nbob|there\n")
    with pytest.raises(conventions.ReadError, match=r"a.nlp:3:.* a second table starts here"):
        list(conventions.normalize(path))


@pytest.mark.parametrize(
    ("name", "text", "word"),
    [
        ("a.csv", "speaker,start,end,text\nSpeaker,0.5,1,end\n", "END"),
        ("a.nlp", "token|speaker|ts|endTs\ntoken|Speaker|0.5|1\n", "TOKEN"),
    ],
)
def test_a_row_with_a_number_is_no_header(tmp_path, name, text, word):
    (path := tmp_path / name).write_text(text)
    assert [each.text for each in conventions.normalize(path)] == [word]


def test_an_odd_line_after_such_a_mark_is_named(tmp_path):
    (path := tmp_path / "a.txt").write_text("a1 hello\na2 hi\na3 yes\n\ufeffno id here\n", "utf-8")
    with pytest.raises(conventions.ReadError, match=r"a.txt:4:.* but not this one"):
        list(conventions.normalize(path))


@pytest.mark.parametrize("header", ["WEBVTT", "\ufeffWEBVTT", "WEBVTT - part 2", "WEBVTT\r\nKind: captions"])
@pytest.mark.parametrize(("gap", "line"), [("", 4), ("\n", 5), ("\n\n", 6)])
def test_the_header_of_a_joined_webvtt_file_is_no_word(tmp_path, header, gap, line):
    cue = "\n\n00:01.000 --> 00:02.000\nhello"
    (path := tmp_path / "a.vtt").write_text(f"WEBVTT{cue}{gap}{header}{cue}\n", "utf-8")
    with pytest.raises(conventions.ReadError, match=f"a.vtt:{line}:.* a second file starts here"):
        list(conventions.normalize(path))


def test_webvtt_may_be_spoken_of(tmp_path):
    (path := tmp_path / "a.vtt").write_text("WEBVTT\n\n00:01.000 --> 00:02.000\nWEBVTT is\njust WEBVTT\n")
    assert [each.text for each in conventions.normalize(path)] == ["WEBVTT IS JUST WEBVTT"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("sw1001A-ms98-a-trans.text", "sw1001A-ms98-a-0001 0 1 hi\n\ufeffsw1001A-ms98-a-0002 1 2 {}\n"),
        ("a.csv", "text,id\nhi,a\n\ufeff{},b\n"),
        ("a.csv", 'text,id\nhi,a\n\ufeff"{}",b\n'),
        ("a.jsonl", '{"text": "hi"}\n\ufeff{"text": "{}"}\n'),
        ("a.txt", "a1|hi\n\ufeffa2|{}\n"),
    ],
)
def test_a_fix_after_such_a_mark_lands_in_its_place(tmp_path, name, text):
    (path := tmp_path / name).write_text(text.replace("{}", "alright"), "utf-8")
    assert conventions.fix(path, convention="isip") == []
    assert path.read_text("utf-8") == text.replace("{}", "all right")


@pytest.mark.parametrize("job", [conventions.score, conventions.compare])
def test_a_hypothesis_that_is_read_in_the_wrong_encoding_is_refused(tmp_path, job):
    for encoding in ("cp1252", "utf-8"):
        (tmp_path / encoding).mkdir()
        (tmp_path / encoding / "talk.txt").write_text(SPANISH, encoding)
    with pytest.raises(conventions.ContentError, match="this file is UTF-8, not cp1252"):
        job(tmp_path / "cp1252", tmp_path / "utf-8", encoding="cp1252")


@pytest.mark.parametrize(
    ("stored", "encoding", "message"),
    [
        ("廣東話 あ".encode(), "cp1252", "not cp1252 text.*--encoding utf-8"),
        (SPANISH.encode("utf-16-le"), "utf-8", "--encoding utf-16-le"),
    ],
)
def test_the_advice_on_an_encoding_fits_the_file(tmp_path, stored, encoding, message):
    (path := tmp_path / "talk.txt").write_bytes(stored)
    with pytest.raises(conventions.ReadError, match=message):
        conventions.check(path, encoding=encoding)


@pytest.mark.parametrize(
    ("settings", "advice"),
    [(rb'lexicon = "C:\Users\words.txt"', "in single quotes"), (b'words = ["caf\xe9"]', "as UTF-8")],
)
def test_the_advice_on_a_configuration_fits_it(cli, side, tmp_path, settings, advice):
    (tmp_path / "conventions.toml").write_bytes(settings)
    assert cli("check", side("it was fine")).stderr.rstrip().endswith(advice)


@pytest.fixture
def calls(side, tmp_path):
    """`Calls`, which `calls` names too."""
    (tmp_path / "Calls").mkdir()
    path = side("it was alright")
    path.rename(tmp_path / "Calls" / path.name)
    if not (tmp_path / "calls").exists():
        (tmp_path / "calls").symlink_to("Calls")


def test_a_folder_in_two_letter_cases_is_read_once(cli, calls):
    assert len(cli("normalize", "Calls", "calls").stdout.splitlines()) == 1


def test_a_baseline_holds_in_either_letter_case(cli, calls, tmp_path):
    cli("check", "Calls", "--write-baseline", "accepted.json")
    written = (tmp_path / "accepted.json").read_text()
    assert cli("check", "calls", "--baseline", "accepted.json").returncode == 0
    cli("check", "calls", "--write-baseline", "accepted.json")
    assert (tmp_path / "accepted.json").read_text() == written


@pytest.mark.parametrize("is_absolute", [False, True])
def test_a_folder_that_exclude_empties_does_not_stop_the_rest(cli, calls, side, tmp_path, is_absolute):
    glob = tmp_path / "Calls" if is_absolute else "Calls"
    result = cli("check", "Calls", side("it was fine", name="sw1002A"), "--exclude", glob)
    assert (result.returncode, "1 file" in result.stdout) == (0, True)


@pytest.mark.posix
def test_patch_takes_the_diff_of_a_name_with_a_space(cli, side, tmp_path):
    (tmp_path / "my calls").mkdir()
    path = side("it was alright")
    path = path.rename(tmp_path / "my calls" / path.name)
    diff = cli("check", "my calls", "--diff").stdout
    subprocess.run(["patch", "-p0", "--batch"], input=diff, text=True, cwd=tmp_path, check=True)
    assert "all right" in path.read_text()


def test_a_search_reads_youtubes_captions(tmp_path):
    (tmp_path / "talk.sbv").write_text(
        "0:00:00.378,0:00:02.000\nwe left\n\n0:00:02.000,0:00:04.000\nat noon\n"
    )
    assert [each.text for each in conventions.normalize(tmp_path)] == ["WE LEFT", "AT NOON"]
