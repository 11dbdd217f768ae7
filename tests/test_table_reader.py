import csv
import io
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from conventions.io.tables import read_table, table_lines
from conventions.model.source import Source
from conventions.support.errors import ReadError

ROLES = {"speaker": ("speaker", "speaker id"), "text": ("text",)}


def read(content, **chosen):
    return read_table(Source(Path("t.csv"), content), ROLES, ["speaker", "text"], chosen)


def pairs(table):
    return list(zip(*(table.cells(table.roles[role]) for role in ROLES), strict=True))


@pytest.mark.parametrize(
    "text",
    [
        'speaker,text\ns1,"a, b"\ns2,c\n',
        "sep=;\r\nSpeaker_ID ;TEXT;\r\ns1; a, b;\r\n;;\r\ns2;c;\r\n;;\r\n",
        "Speaker\n\n# Exported: today\ntext\tspeaker\na, b\ts1\n\nc\ts2",
        '"speaker", "text", "notes"\r"s1", "a, b"\rspeaker,text,notes\r# a remark\rs2,c,\r',
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(text):
    assert pairs(read(text)) == [("s1", "a, b"), ("s2", "c")]


def test_quotes_in_unquoted_tsv_swallow_no_row():
    assert pairs(read('speaker\ttext\ns1\t"a\ns2\tb"\n')) == [("s1", '"a'), ("s2", 'b"')]


def test_a_chosen_heading_wins():
    assert pairs(read("speaker,text,said\ns1,a,b\n", text="Said")) == [("s1", "b")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("speaker,text\ns1,a\ns2,1,5\n", "t.csv:3: this row has more cells"),
        ('speaker,text\ns1,"a\ns2,b\n', "t.csv:2: a cell opens with a quote"),
        ("speaker,text,Text\n", "two columns are headed"),
        ("speaker,said\n", r"no column is headed `text` \(the headings are speaker, said\)"),
        ("", "no column is headed `speaker`"),
    ],
)
def test_a_broken_table_is_refused(text, message):
    with pytest.raises(ReadError, match=message):
        read(text)


cells = st.text("ab \"',;=-@\n", min_size=1).map(str.strip).filter(bool)


@given(st.lists(st.tuples(cells, cells)), st.sampled_from(",;\t"))
def test_written_rows_read_back_and_hold_no_formula(rows, separator):
    text = "".join(table_lines([("speaker", "text"), *rows], separator))
    table = read(text)
    assert pairs(table) == rows
    for row in csv.reader(io.StringIO(text), delimiter=separator):
        assert len(row) == 2
        assert not any(cell.startswith(tuple("=+-@")) for cell in row)
    for number, (_, cell) in enumerate(rows):
        place = table.place(number, 1)
        for at, character in enumerate(cell):
            assert text[slice(*place.locate((at, at + 1)))] in (character, '""')
