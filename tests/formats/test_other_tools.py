"""praatio, pympi-ling and Praat itself judge the TextGrid and ELAN code."""

import shutil
import subprocess
from itertools import groupby

import pytest

import conventions
from conventions.settings.workspace import Workspace
from tests.formats.samples import SAMPLES, read, write

LISTING = """Read from file: "{path}"
tiers = Get number of tiers
for tier to tiers
    intervals = Get number of intervals: tier
    for interval to intervals
        start = Get start time of interval: tier, interval
        label$ = Get label of interval: tier, interval
        appendInfo: round (start * 1000000), "|", label$, "¶"
    endfor
endfor
"""
DRAWN = """Text writing preferences: "{encoding}"
Create TextGrid: 0, 4, "Ann pitch Bob!", "pitch"
Insert boundary: 1, 1.23456789
Set interval text: 1, 2, "{letter} ""said"" it! item [2]" + newline$ + "xmin = 7"
Insert point: 2, 0.00001, "H*"
Set interval text: 3, 1, "yes indeed"
Set tier name: 3, "Bob ""B"
Save as {form}: "{path}"
"""


@pytest.fixture
def praat(tmp_path):
    if not shutil.which("praat"):
        pytest.skip("Praat is not installed")

    def run(script):
        command = ["praat", "--no-pref-files", "--utf8", "--run", write(tmp_path, "script.praat", script)]
        return subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stdout

    return run


def labels(tier):
    return [(each.start, each.end, each.text.strip()) for each in tier]


def test_textgrids_read_as_in_praatio(data):
    textgrid = pytest.importorskip("praatio.textgrid")
    paths = list((data / "samples/textgrid").rglob("*.TextGrid"))
    assert len(paths) > 50
    for path in paths:
        theirs = textgrid.openTextgrid(str(path), True, "silence", "rename")
        expected = [
            [(round(entry[0] * 1e6), round(entry[-2] * 1e6), entry[-1]) for entry in tier.entries]
            for tier in theirs.tiers
        ]
        ours = [
            [(*row[:2], row[2].replace("\r", "")) for row in labels(tier)]
            for tier in read(path, tiers=["*"]).tiers
        ]
        assert ours == expected, path


def assert_as_in_pympi(path):
    theirs = pytest.importorskip("pympi").Elan.Eaf(str(path), suppress_version_warning=True)
    tiers = read(path, tiers=["*"]).tiers
    assert [tier.name for tier in tiers] == list(theirs.get_tier_names())
    for tier in tiers:
        expected = theirs.get_annotation_data_for_tier(tier.name)
        assert len(tier) == len(expected) > 0
        assert [text for *_, text in labels(tier)] == [each[2].strip() for each in expected]
        # pympi gives each part of a subdivision its parent's span, and an unaligned slot no time.
        ours = iter(labels(tier))
        for (first, last), parts in groupby(expected, lambda each: each[:2]):
            shares = [next(ours) for _ in parts]
            assert first is None or abs(shares[0][0] - first * 1000) <= 500
            assert last is None or abs(shares[-1][1] - last * 1000) <= 500


def test_elan_files_read_as_in_pympi(data, tmp_path):
    assert_as_in_pympi(data / "samples/eaf/sample_3.0.eaf")
    assert_as_in_pympi(*conventions.convert(data / "switchboard/20/2001", tmp_path, to="eaf").files)


@pytest.mark.parametrize("form", ["text file", "short text file", "chronological text file"])
@pytest.mark.parametrize(
    ("encoding", "letter", "flag"),
    [
        ("UTF-8", "é", {}),
        ("UTF-16", "é", {}),
        ("try ASCII, then UTF-16", "e", {}),
        ("try ASCII, then UTF-16", "é", {}),
        ("try ISO Latin-1, then UTF-16", "ə", {}),
        ("try ISO Latin-1, then UTF-16", "é", {"encoding": "latin-1"}),
    ],
)
def test_what_praat_saves_is_read(tmp_path, praat, form, encoding, letter, flag):
    path = tmp_path / "a.TextGrid"
    praat(DRAWN.format(encoding=encoding, letter=letter, form=form, path=path))
    assert {tier.name: labels(tier) for tier in read(path, tiers=["*"], **flag).tiers} == {
        "Ann": [(0, 1_234_568, ""), (1_234_568, 4_000_000, f'{letter} "said" it! item [2]\nxmin = 7')],
        "pitch": [(10, 10, "H*")],
        'Bob "B': [(0, 4_000_000, "yes indeed")],
    }


def assert_as_in_praat(praat, path):
    ours = "".join(f"{each.start}|{each.text}¶" for each in read(path))
    assert praat(LISTING.format(path=path)).rstrip() == ours


def test_praat_opens_what_is_written(tmp_path, praat, data):
    assert_as_in_praat(
        praat, *conventions.convert(data / "switchboard/20/2001", tmp_path, to="textgrid").files
    )
    source = write(tmp_path, "b.jsonl", SAMPLES["a.jsonl"].replace("{", '{"start": 1, "end": 2, ', 1))
    assert_as_in_praat(praat, *conventions.convert(source, tmp_path, to="textgrid").files)


@pytest.mark.parametrize("form", ["text file", "short text file", "chronological text file"])
def test_praat_opens_what_is_fixed_and_added_to(tmp_path, praat, form):
    path = write(tmp_path, "a.TextGrid", SAMPLES["a.TextGrid"].replace("so é", "“so” é"))
    praat(f'Text writing preferences: "UTF-16"\nRead from file: "{path}"\nSave as {form}: "{path}"\n')
    conventions.fix(path, convention="isip", select=["unusual-character", "preferred-spelling"])
    assert [each.text for each in read(path)] == ['"so" é then', 'item [2] "we"\nsaid all right then']
    transcript = Workspace({}).open(path)
    edits = transcript.format.add_tier(transcript.document, "added", [(1_000_000, 2_500_000, 'see "this"')])
    path.write_bytes(transcript.document.source.edited(edits).encode())
    assert labels(read(path).tiers[1])[1] == (1_000_000, 2_500_000, 'see "this"')
    assert_as_in_praat(praat, path)
