"""The same speech scores no error, and different speech scores one."""

import csv
import json
import os
import random
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import conventions
from conventions import ConfigError, score_text
from conventions.normalizing.british import american
from conventions.scoring.inputs import reconciling

STYLES = {"same": ("snor", "clean"), "clean": ("clean",), "differs": ("snor", "clean")}


def total(reference, hypothesis, **options):
    return score_text(reference, hypothesis, **options).total


def files_total(tmp_path, reference, hypothesis, **options):
    (tmp_path / "ref.trn").write_text(f"{reference} (a-1)\n", "utf-8")
    (tmp_path / "hyp.trn").write_text(f"{hypothesis} (a-1)\n", "utf-8")
    return conventions.score(tmp_path / "ref.trn", tmp_path / "hyp.trn", **options).systems[0].total


def misjudged(path):
    """The pairs of a table that get the wrong verdict in some style, with either text as the reference."""
    with path.open(encoding="utf-8", newline="") as lines:
        rows = list(csv.reader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))[1:]
    assert len(rows) > 100
    return [
        (verdict, *texts)
        for verdict, *texts in rows
        if any(
            bool(conventions.wer(*sides, style=style)) != (verdict == "differs")
            for style in STYLES[verdict]
            for sides in (texts, texts[::-1])
        )
    ]


def test_our_own_pairs():
    assert misjudged(Path(__file__).with_name("fresh_pairs.tsv")) == []


@pytest.mark.parametrize(
    ("one", "other"),
    [
        *(("naïve", "naive"), ("café", "cafe"), ("el niño", "el nino"), ("são paulo", "sao paulo")),
        *(("Peña", "Pena"), ("call peña", "call pena"), ("2 100", "two a hundred"), ("100", "hundred")),
    ],
)
def test_loans_names_and_hundreds_keep_their_other_spellings(one, other):
    assert not total(one, other).errors and not total(other, one).errors


def test_the_known_pairs():
    path = Path(os.environ.get("CONVENTIONS_TEST_SOURCES", "."), "../faults/pairs.tsv")
    if not path.exists():
        pytest.skip("there is no faults/pairs.tsv beside the folder that CONVENTIONS_TEST_SOURCES names")
    assert misjudged(path) == []


@pytest.mark.parametrize(
    ("one", "other"),
    [
        *(("$19.99", "€19.99"), ("20°C", "20°F"), ("1999", "$19.99"), ("19:30", "1930"), ("20 5", "25")),
        *(("the quick brown fox", "t- q- b- f-"), ("pre- and post-tax", "president and post-tax")),
        *(("1/2/2020", "2/1/2020"), ("1/3", "3rd"), ("16 GB", "16 Gb"), ("Main St. is", "main saint is")),
        *(("-5", "5"), ("USD 5", "CAD 5"), ("<5", ">5"), ("HR", "hour")),
        *(("nowhere", "now here"), ("the rapist", "therapist"), ("c a t", "cat"), ("an ice", "a nice")),
        *(("a hundred and then", "a hundred then"), ("kids'", "kids"), ("three", "there"), ("four", "for")),
        *(("two hundred", "2 100"), ("two thousand", "2-1000"), ("five hundred dollars", "five $100")),
        *(("año", "ano"), ("el año", "el ano"), ("sí", "si"), ("schön", "schon")),
    ],
)
def test_different_speech_is_an_error(tmp_path, one, other):
    assert total(one, other).errors and total(other, one).errors
    assert files_total(tmp_path, one, other).errors


@pytest.mark.parametrize(
    ("one", "other", "words"),
    [
        ("a well-known gain of twenty-five", "a well known gain of twenty five", 7),
        ("t v", "TV", 2),
        ("the W H O", "the WHO", 4),
        ("pre- and post-tax", "pre and post tax", 4),
        ("OK uh-huh", "okay uh huh", 2),
        ("healthcare and health care", "health care and healthcare", 4),
        ("$5.2M", "$5,200,000", 5),
        ("60 km/h", "sixty kilometres an hour", 4),
        ("9:00 a.m.", "9 AM", 2),
        ("Gen. Lee", "general lee", 2),
        ("tokenised", "tokenized", 1),
    ],
)
def test_the_same_speech_is_none_and_the_reference_gives_the_count(tmp_path, one, other, words):
    counts = files_total(tmp_path, one, other)
    assert (counts.errors, counts.words, total(other, one).errors) == (0, words, 0)


def test_a_numeral_that_is_partly_wrong_costs_only_that_part():
    assert total("one thousand nine hundred eighty three", "1984").errors == 1


@pytest.mark.parametrize(
    ("hypothesis", "errors"),
    [
        ("we grew (upbeat music playing)", 3),
        ("we grew (a lot)", 2),
        ("we { shrank / grew }", 1),
        ("we { @ / all } grew", 1),
        ("we gr-", 1),
        ("we { grew", 0),
        ("we grew [untranscribed]", 0),
        ("we grew " + "ha" * 1100, 1),
        ("we grew " + "7" * 1900, 1900),
        ("we grew " + "今天" * 1100, 2200),
    ],
    ids=lambda value: str(value)[:30],
)
def test_nothing_in_a_hypothesis_hides_an_error_or_stops_the_run(tmp_path, hypothesis, errors):
    counts = files_total(tmp_path, "we grew", hypothesis)
    assert (counts.words, counts.errors) == (2, errors)


def test_both_sides_of_one_manifest_have_one_convention(tmp_path):
    path, text = tmp_path / "all.jsonl", "He said 'no' to plan_1"
    path.write_text(json.dumps({"audio_filepath": "a.wav", "text": text, "pred_text": text}))
    for options in {}, {"convention": "isip"}:
        assert conventions.score(path, path, **options).systems[0].total.errors == 0


def test_a_byte_order_mark_in_mid_file_is_no_error(tmp_path):
    (tmp_path / "ref.trn").write_text("good day (a-1)\n\ufeffgood night (a-2)\n", "utf-8")
    (tmp_path / "hyp.trn").write_text("good day (a-1)\ngood night (a-2)\n")
    assert (
        conventions.score(tmp_path / "ref.trn", tmp_path / "hyp.trn", style="none").systems[0].total.errors
        == 0
    )


def test_text_with_no_spaces_is_scored_by_characters_and_the_report_says_so():
    chinese = score_text("今天天气很好我们去公园", "今天天气很好我们去公元")
    assert "CER 9.09% (1 error in 11 characters)" in str(chinese)
    assert "scored by characters" in str(chinese)
    mixed = score_text("我用iPhone打电话", "我用 android 打电话")
    assert (mixed.total.errors, mixed.total.words, mixed.method.unspaced) == (1, 6, "some")
    assert "and the rest by words" in str(mixed)
    assert total("今天" * 1100, "今天" * 1099 + "明天")[2:] == (2199, 1, 0, 0)


def test_clean_leaves_out_fillers_but_not_answers_or_units():
    text = "Um, uh huh, it's, er, 9 mm"
    assert (
        conventions.normalize_text(text, convention="written", style="clean")
        == "UH HUH IT'S NINE MILLIMETERS"
    )
    assert total("um it isn't", "it's uh not", style="clean")[2:] == (2, 0, 0, 0)
    assert total("um it isn't", "it's uh not").errors


def test_a_style_adds_its_own_spellings(tmp_path):
    style = tmp_path / "mine.toml"
    style.write_text('same = ["kubectl / cube control"]')
    assert total("OK run kubectl", "okay run cube control", style=style).errors == 0
    (tmp_path / "bad.toml").write_text('same = ["kubectl cubectl"]')
    with pytest.raises(ConfigError, match="between slashes"):
        total("a", "a", style=tmp_path / "bad.toml")


def test_the_rules_for_british_spellings_cover_whispers_list():
    listed = pytest.importorskip("whisper_normalizer.english").EnglishSpellingNormalizer().mapping
    assert sum(american(one) == american(other) for one, other in listed.items()) > 0.95 * len(listed)


@pytest.mark.parametrize("pair", ["filled filed", "poets pets", "tour tor", "timbre timber", "bring bering"])
def test_those_rules_keep_other_words_apart(pair):
    assert len(set(map(american, pair.split()))) == 2


WORDS = [
    *(
        "a",
        "an",
        "one",
        "hundred",
        "and",
        "five",
        "million",
        "dollars",
        "health",
        "care",
        "healthcare",
        "t",
        "v",
    ),
    *(
        "TV",
        "OK",
        "okay",
        "colour",
        "color",
        "it's",
        "is",
        "it",
        "uh",
        "huh",
        "uh-huh",
        "th-",
        "the",
        "May",
        "5",
    ),
    *(
        "105",
        "$5",
        "$1.05",
        "5th",
        "1/2",
        "9:00",
        "pm",
        "10",
        "000",
        "USD",
        "km",
        "e-mail",
        "St.",
        "今天",
        "é",
    ),
    *("le", "est", "<", "II", "a/b", "%", "twenty-five", "25", "2021-03-15", "ı"),
]
texts = st.lists(st.sampled_from(WORDS), max_size=12).map(" ".join)
styles = st.sampled_from(["snor", "clean", "hub5", "kaldi", "rm"])
anything = st.text(st.characters(exclude_categories=["Cs"]), max_size=30)
marks = st.text("ab1$.,-'()[]{}/@%<> ", max_size=20)


@settings(max_examples=150)
@given(texts | anything | marks, styles, st.sampled_from([None, "fr", "zh"]))
def test_any_text_against_itself_scores_none(text, style, language):
    try:
        counts = total(text, text, style=style, language=language)
    except conventions.ContentError as error:
        assert str(error).startswith("reference:")
    else:
        assert counts.errors == 0


@settings(max_examples=150)
@given(texts, texts | anything | marks, styles, st.sampled_from(["written", "nist"]), st.booleans())
def test_no_hypothesis_changes_the_count_or_stops_the_run(
    reference, hypothesis, style, convention, characters
):
    options = {"style": style, "hyp_convention": convention, "characters": characters}
    assert total(reference, hypothesis, **options).words == total(reference, "", **options).words


def test_the_manuals_figures_for_eval_10(data):
    folder, page = data / "corpora/eval10", Path(__file__).parents[2] / "docs/same-speech.md"
    systems = [folder / name for name in ("google", "amazon", "rev-kaldi")]
    totals = [each.total for each in conventions.score(folder / "reference", systems).systems]
    rates = " | ".join(f"{each.wer:.1%}" for each in totals)
    assert f"| `snor` | {totals[0].words:,} | {rates} |" in page.read_text("utf-8")


def random_pairs(count, words):
    chance = random.Random(count)
    return ([" ".join(chance.choices(words, k=chance.randrange(6))) for _ in range(count)] for _ in range(2))


def test_choosing_pairs_in_bulk_misses_none(monkeypatch):
    plain = ["health", "care", "healthcare", "t", "v", "tv", "in", "to", "into", "x", "the", "we", "the"]
    references, hypotheses = random_pairs(3000, plain * 4 + WORDS)
    chosen = [each.steps for each in score_text(references, hypotheses).systems[0].utterances()]
    monkeypatch.setattr(reconciling, "may_differ_in_spelling", lambda _, __, rows, ___: rows.lengths >= 0)
    assert chosen == [each.steps for each in score_text(references, hypotheses).systems[0].utterances()]


@pytest.mark.parametrize(
    ("reference", "hypothesis", "errors"),
    [
        ("so th- that", "so the that", 0),
        ("so the that th-", "so th- that th-", 1),
        ("pre- and post-tax", "president and post-tax", 1),
        ("pre- and post-tax", "pre and post tax", 0),
    ],
)
def test_under_nist_only_a_references_fragment_matches_a_word(reference, hypothesis, errors):
    total = conventions.score_text(reference, hypothesis, convention="nist").total
    assert total.errors == errors
    assert conventions.wer(reference, hypothesis, convention="nist") == errors / total.words


@pytest.mark.parametrize("typed", ["PH.D.", "ph.d.", "PhD"])
def test_a_degree_is_one_word_in_any_case(typed):
    texts = ["a Ph.D. in law", f"a {typed} in law"]
    assert conventions.wer(texts, texts[::-1]) == 0
