"""Large files are read in blocks, and where a block ends must change nothing."""

import pytest

from conventions import ReadError
from conventions.settings.workspace import Workspace
from conventions_plugins.formats import _fields

CTM = """;; a comment with five fields
r A 0.0 0.5 one

r A 0.5 0.5 two 0.9
r A * * <ALT_BEGIN>
r A 1.0 0.5 three
r A * * <ALT>
r A 1.0 0.5 free
r A * * <ALT_END>
r B 2.0 0.5 four"""
TRN = ";; a comment (c-1)\none (a-1)\n\n(uh) two ( a-2 -31.5 )\n(b-1)"


@pytest.fixture(params=[1, 25, 50, 10_000], autouse=True)
def block_size(request, monkeypatch):
    monkeypatch.setattr(_fields, "_BLOCK_CHARACTERS", request.param)


def read(name, text):
    return Workspace({}).open(name, text).document


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_ctm(line_end):
    document = read("a.ctm", CTM.replace("\n", line_end))
    assert [(each.where, each.text, each.end) for each in document] == [
        ("a.ctm:2", "one", 500_000),
        ("a.ctm:4", "two", 1_000_000),
        ("a.ctm:5", "{ three / free }", 1_500_000),
        ("a.ctm:10", "four", 2_500_000),
    ]
    assert [tier.extras["confidence"] for tier in document.tiers] == [["", "0.9", ""], [""]]


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_trn(line_end):
    assert [(each.where, each.id, each.text) for each in read("a.trn", TRN.replace("\n", line_end))] == [
        ("a.trn:2", "a-1", "one "),
        ("a.trn:4", "a-2", "(uh) two "),
        ("a.trn:5", "b-1", ""),
    ]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.ctm", f"{CTM}\nr B soon 0.5 five", "a.ctm:11: `soon` is not a time"),
        ("a.ctm", f"{CTM}\nr B * * <ALT_BEGIN>\nr B 3 1 five", "a.ctm:11: this `<ALT_BEGIN>` has no"),
        ("a.trn", f"{TRN}\nno id", "a.trn:6: the line does not end with an id"),
    ],
)
def test_errors_name_their_line(name, text, message):
    with pytest.raises(ReadError, match=message):
        read(name, text)
