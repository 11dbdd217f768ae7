import codecs
import gzip

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import conventions
from conventions.settings.workspace import Workspace
from tests.formats.samples import SAMPLES, elan, elan_tier, read, short_grid, write

SPELLING = {"convention": "isip", "select": ["preferred-spelling"]}
WAYS_TO_SAVE = {
    "as it is": str.encode,
    "CRLF and a mark": lambda text: codecs.BOM_UTF8 + text.replace("\n", "\r\n").encode(),
    "CR and no last line end": lambda text: text.rstrip().replace("\n", "\r").encode(),
    "UTF-16 LE": lambda text: codecs.BOM_UTF16_LE + text.encode("utf-16-le"),
    "UTF-16 BE": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
}
WORKSPACE = Workspace({"convention": "isip"})


@pytest.mark.parametrize("way", WAYS_TO_SAVE)
@pytest.mark.parametrize("name", SAMPLES)
def test_a_finding_is_at_its_word_and_a_fix_changes_no_other_byte(tmp_path, name, way):
    text, save = SAMPLES[name], WAYS_TO_SAVE[way]
    path = write(tmp_path, name, save(text))
    if name == "text":
        write(tmp_path, "utt2spk", "s-1 s\ns-2 s\n")
    before = text[: text.index("alright")].split("\n")
    (finding,) = conventions.check(path, **SPELLING)
    assert (finding.line, finding.column, finding.text) == (len(before), len(before[-1]) + 1, "alright")

    assert conventions.fix(path, **SPELLING) == []
    fixed = text.replace("1.00 0.80 alright", "1.00 0.30 all 0.9\nrec A 1.30 0.50 right")
    assert path.read_bytes() == save(fixed.replace("alright", "all right"))


@pytest.mark.parametrize("name", ["a.TextGrid", "a.eaf", "a.jsonl", "a.csv", "a.tsv"])
@settings(max_examples=60)
@given(word=st.text("a\"'\\&<>,;|é😀]", min_size=1, max_size=6), token=st.integers(0, 4))
def test_any_replacement_reads_back_as_typed(name, word, token):
    transcript = WORKSPACE.open(name, SAMPLES[name])
    last = list(transcript.document)[-1]
    start, end = last.token_spans()[token % len(last.tokens)]
    edits = transcript.format.replace_text(last, (start, end), word)
    after = transcript.reread([transcript.document.source.edited(edits)]).document
    assert [each.text for each in after][:-1] == [each.text for each in transcript.document][:-1]
    assert list(after)[-1].text == last.text[:start] + word + last.text[end:]


def test_a_gzipped_manifest_is_fixed_and_stays_gzipped(tmp_path):
    path = write(tmp_path, "a.jsonl.gz", gzip.compress(SAMPLES["a.jsonl"].encode()))
    conventions.fix(path, **SPELLING)
    assert gzip.decompress(path.read_bytes()).decode() == SAMPLES["a.jsonl"].replace("alright", "all right")


def test_text_in_cdata_is_placed_but_not_fixed(tmp_path):
    text = elan(
        [0, 2000], elan_tier("Ann", ("a", 0, 1, "<!-- <x> -->so <![CDATA[&amp; <b> alright ]]> then"))
    )
    path = write(tmp_path, "a.eaf", text)
    (finding,) = conventions.check(path, **SPELLING)
    assert (finding.text, finding.fix) == ("alright", None)


def retimed(path, index, edge, time, **options):
    transcript = Workspace(options).open(path)
    edits = transcript.format.replace_time(transcript.document.tiers[0][index], edge, time)
    return edits and transcript.reread([transcript.document.source.edited(edits)]).document.tiers[0]


def test_a_textgrid_boundary_moves_only_where_praat_allows(tmp_path):
    path = write(tmp_path, "a.TextGrid", short_grid(("Ann", "so then", "we went")))
    assert retimed(path, 0, "end", 2_250_000).ends == [2_250_000, 4_000_000]
    assert not retimed(path, 0, "start", 500_000)
    assert not retimed(path, 1, "end", 3_000_000)
    assert not retimed(path, 1, "start", 4_000_000)


def test_an_elan_boundary_moves_but_never_past_a_dependent_tiers(tmp_path):
    speech = elan_tier("Ann", ("a", 0, 2, "so then"), ("b", 2, 3, "we went"))
    words = elan_tier("words", ("c", 0, 1, "so"), ("d", 1, 2, "then"), attributes='PARENT_REF="Ann"')
    path = write(tmp_path, "a.eaf", elan([0, 1500, 2000, 4000], speech, words))
    moved = retimed(path, 0, "end", 1_750_400)
    assert (moved.ends[0], moved.starts[1]) == (1_750_000, 1_750_000)
    assert not retimed(path, 0, "end", 1_400_000)


def test_each_word_of_a_ctm_alternation_has_its_own_line(tmp_path):
    lines = ["* * <ALT_BEGIN>", "1 0.5 it", "* * <ALT>", "1 0.2 at", "1.2 0.4 a", "* * <ALT_END>"]
    path = write(tmp_path, "a.ctm", "".join(f"rec A {line}\n" for line in lines))
    (row,) = read(path)
    assert (row.text, row.start, row.end) == ("{ it / at a }", 1_200_000, 1_600_000)
    assert row.tier.source.position(row.place.locate((7, 9))[0]) == (4, 13)
