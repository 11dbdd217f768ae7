"""Brackets that hold speech are no events, and each word that is not written is reported."""

import re
import tomllib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import conventions
from conventions import ContentError, normalize_text
from tests.formats.samples import write

SPEECH = {
    "we baked [the bread today]": "WE BAKED THE BREAD TODAY",
    "go[od]": "GOOD",
    "[Bye.]": "BYE",
    "so [bread] then": "SO BREAD THEN",
    "[no v]oi": "NO VOI",
    "inve[ce": "INVECE",
    "[va bene]": "VA BENE",
    "[I laughed]": "I LAUGHED",
    "[close the door]": "CLOSE THE DOOR",
    "[die Musik ist zu laut]": "DIE MUSIK IST ZU LAUT",
    "[NO]": "NO",
    "[1990]": "NINETEEN NINETY",
    "[YEAH]": "YEAH",
    "<yes please>": "YES PLEASE",
    "<yeah>": "YEAH",
}


@pytest.mark.parametrize("convention", ["written", "nist"])
@pytest.mark.parametrize(("text", "words"), SPEECH.items())
def test_brackets_that_may_hold_speech_are_refused_with_the_choice(convention, text, words):
    with pytest.raises(ContentError, match=r"--brackets speech.*--brackets events"):
        normalize_text(text, convention=convention)
    assert normalize_text(text, convention=convention, brackets="speech") == words


@pytest.mark.parametrize(
    "event",
    [
        *("[door slams]", "[Laughter]", "[knock on the door]", "[he laughs]", "[Musique]", "[音乐]"),
        *("[inaudible 00:01:02]", "[SPEAKER_00]", "[NS]", "[?]", "<unk>", "<UNIN/>", "<hes>"),
        *("(applause)", "(upbeat music playing)", "(laughs loudly)", "(pause 0.28)", "((coughs))", "*sigh*"),
        *("!SIL", "{NS}", "{breath}", "++BREATH++"),
    ],
)
@pytest.mark.parametrize("brackets", [{}, {"brackets": "speech"}])
def test_events_are_no_words(event, brackets):
    assert normalize_text(f"so {event} then", convention="written", **brackets) == "SO THEN"


@pytest.mark.parametrize("aside", ["(again)", "(music industry)", "(NASA)", "(the door)", "*really*"])
def test_other_asides_in_prose_are_words(aside):
    assert normalize_text(aside, convention="written") == aside.strip("(*)").upper()


def test_kaldis_tokens_are_no_words_in_nists_formats():
    assert normalize_text("!SIL so {NS} (uh) { a / b }", convention="nist") == "SO (UH) { A / B }"


def test_all_brackets_can_be_declared_events():
    assert normalize_text("so [bread] then", convention="written", brackets="events") == "SO THEN"


def test_a_hypothesis_is_scored_whatever_its_brackets_hold(tmp_path):
    reference = write(tmp_path, "ref.trn", "we baked the bread (u-1)\n")
    hypothesis = write(tmp_path, "hyp.trn", "we baked [the bread] [music] (u-1)\n")
    score = conventions.score(reference, hypothesis)
    assert score.systems[0].total.errors == 0
    assert score.left_out == ["left out of hyp.trn: 1 bracketed word (`[music]`)"]


@pytest.mark.parametrize(
    ("text", "used", "reader"),
    [
        ("w[ent]-", "written", "isip"),
        ("[laughter-do]", "nist", "isip"),
        ("[splace/space]", "written", "isip"),
        ("them_1", "written", "isip"),
        ("((maybe not))", "written", "ldc"),
        ("{ a / the }", "written", "nist"),
        ("w[ent]-", "ldc", "isip"),
    ],
)
def test_markup_is_reported_with_the_convention_that_reads_it(text, used, reader):
    findings = conventions.check_text(text, convention=used, select=["malformed-markup"])
    assert f"--convention {reader}" in findings[0].message
    assert conventions.check_text(text, convention=reader, select=["malformed-markup"]) == []


def test_init_proposes_a_span_for_brackets_that_hold_speech(tmp_path):
    path = write(tmp_path, "a.txt", "we baked [bread] [door slams]\nand then [we ate] it\n")
    text = conventions.starting_configuration(path)
    assert tomllib.loads(text)["tags"] == {"events": ["[door slams]"], "spans": {"overlap": ["[", "]"]}}
    write(tmp_path, "conventions.toml", text)
    assert [each.text for each in conventions.normalize(path)] == ["WE BAKED BREAD", "AND THEN WE ATE IT"]


def test_skipped_utterances_are_counted(cli, side):
    result = cli("normalize", side("[noise]", "so [noise] then", "[silence]"), "--skip-empty")
    assert result.stderr == "note: left out: 2 utterances (with no words); 2 bracketed words (`[noise]`)\n"


EVENTS = {
    "isip": ["[noise]", "[vocalized-noise]"],
    "ldc": ["[noise]", "{very faint}"],
    "treebank": ["<noise>", "<<very faint>>"],
    "nist": ["[door slams]", "<unk>", "{NS}"],
    "written": ["[door slams]", "<unk>", "(loud applause)"],
}
FORMATS = ["isip", "textgrid", "eaf", "stm", "trn", "text", "kaldi", "jsonl", "table", "turns", "plain"]
FORMATS += ["srt", "vtt"]
WORDS = ["so", "bread", "don't", "café", "хлеб", "थाली", "well-known"]


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("convention", EVENTS)
@settings(max_examples=4)
@given(data=st.data())
def test_the_words_read_are_the_words_written_and_those_left_out(tmp_path_factory, format, convention, data):
    tokens = st.lists(st.sampled_from(WORDS + EVENTS[convention]), min_size=1, max_size=6)
    texts = [" ".join(each) for each in data.draw(st.lists(tokens, min_size=1, max_size=5))]
    folder = tmp_path_factory.mktemp("words")
    lines = [f"u-{n},Ann,{n},{n + 1},{text}\n" for n, text in enumerate(texts)]
    table = write(folder, "typed.csv", "id,speaker,start,end,text\n" + "".join(lines))
    files = conventions.convert(table, f"{folder}/in/", to=format, convention=convention).files
    options = {"convention": convention, "format": format}
    source = files[:1] if format != "kaldi" else folder / "in/text"

    notes = conventions.write_normalized(source, folder / "out.txt", to="plain", **options).notes
    written = len((folder / "out.txt").read_text().split())
    counts = conventions.stats(source, **options)
    for words, told in ((written, notes), (counts.words, counts.notes)):
        left_out = sum(map(int, re.findall(r"(\d+) bracketed word", " ".join(told))))
        assert words + left_out == len(" ".join(texts).split())


def test_each_corpus_is_refused_or_has_no_stray_word(data):
    """No time, label or mark of these layouts comes out as a word, and no overlapped word is dropped."""
    outcomes = {}
    folders = [data / f"corpora/{name}" for name in ("kiparla", "meetings", "other")]
    for path in sorted(each for folder in folders for each in folder.rglob("*") if each.is_file()):
        try:
            outcomes[path.name] = " ".join(each.text for each in conventions.normalize(path))
        except conventions.ConventionsError as error:
            assert path.name in str(error)
    assert outcomes.pop("council.srt").startswith("THE LIKENESS MEETING")
    assert outcomes.pop("frint980428.trs").startswith("OUAIS")
    assert set(outcomes) <= {"ref.stm", "hyp.stm", "ref.seglst.json", "hyp.seglst.json"}
    assert outcomes["ref.seglst.json"].split() == outcomes["ref.stm"].split()
    assert outcomes["ref.stm"].startswith("EFFORT MADE WAS A LOT")
