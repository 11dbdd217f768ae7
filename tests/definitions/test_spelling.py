import re
import subprocess
import sys

import pytest

import conventions
from conventions import normalize_text

SPELLED = {
    "58": "fifty eight",
    "1,289": "one thousand two hundred eighty nine",
    "1983 2005 1905": "nineteen eighty three two thousand five nineteen oh five",
    "21st": "twenty first",
    "the 1980s, mid-'90s": "the nineteen eighties mid nineties",
    "3.14 .5 -2": "three point one four point five minus two",
    "3:30 9:05 3:00 p.m. 4:00": "three thirty nine oh five three pm four o'clock",
    "$5.2 million.": "five point two million dollars",
    "$5, million": "five dollars million",
    "$1 $2.45 £0.50": "one dollar two dollars and forty five cents fifty pence",
    "$5-10M $5 dollars": "five to ten million dollars five dollars",
    "10-15% 50-50": "ten to fifteen percent fifty fifty",
    "2 1/2 3/4 24/7 1½": "two and a half three quarters twenty four seven one and a half",
    "COVID-19's Q3 401K": "covid nineteen's q three four oh one k",
    "555-1234 007": "five five five one two three four oh oh seven",
    "May 5, 2020; Jan. 3": "may fifth twenty twenty january third",
    "-5°C #1 C++ a & b R&D": "minus five degrees celsius number one c plus plus a and b r&d",
    "ann@example.com": "ann at example dot com",
    "Mr. and MRS. Lee of Ft. Worth": "mister and missus lee of fort worth",
    "St. Louis, on Main St. by Elm Dr.": "saint louis on main street by elm drive",
    "1 kg, 5kg, 6 ft": "one kilogram five kilograms six feet",
    "Ask HR. No. No. 5 is Oz.": "ask hr no number five is oz",
}


@pytest.mark.parametrize("text", SPELLED)
def test_written_text_is_spelled_out_once_and_for_all(text):
    words = SPELLED[text].upper()
    assert normalize_text(text, convention="written") == words
    assert normalize_text(words, convention="written") == words


@pytest.mark.parametrize("convention", ["isip", "ldc", "nist"])
def test_every_convention_is_spelled_out(convention):
    assert normalize_text("Mr. Lee paid $5 million in 1983", convention=convention, style="kaldi") == (
        "mister lee paid five million dollars in nineteen eighty three"
    )


def test_a_style_can_turn_it_off_or_choose_a_language(tmp_path):
    (tmp_path / "off.toml").write_text("spell-out = false")
    (tmp_path / "fr.toml").write_text('language = "fr"')
    (tmp_path / "bad.toml").write_text('language = "french"')
    assert normalize_text("Mr. X, 58", convention="written", style=tmp_path / "off.toml") == "MR X 58"
    assert normalize_text("Dr X, 3 ans", convention="written", style=tmp_path / "fr.toml") == "DR X TROIS ANS"
    assert normalize_text("58", convention="written", style="none") == "58"
    with pytest.raises(conventions.ConfigError, match="`fr`"):
        normalize_text("3", style=tmp_path / "bad.toml")


def test_rm_text_keeps_its_apostrophes():
    assert normalize_text("DON+T 1+1", convention="nist", style="rm") == "DON+T ONE PLUS ONE"


def test_a_listed_numeral_stays_and_needs_no_number_library(tmp_path):
    (tmp_path / "words.txt").write_text("401K\n747\n")
    script = (
        "import conventions, sys;"
        "print(conventions.normalize_text('401K 747 401[K]-', lexicon='words.txt'),"
        "'unicode_rbnf' in sys.modules,"
        "conventions.normalize_text('748', lexicon='words.txt'))"
    )
    printed = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True)
    assert printed == "401K 747 401- False SEVEN HUNDRED FORTY EIGHT\n"


def test_a_price_reads_on_across_the_rows_of_a_ctm(tmp_path):
    (tmp_path / "a.ctm").write_text("r A 0 1 $5\nr A 1 1 million\nr A 2 1 more\n")
    assert [each.text for each in conventions.normalize(tmp_path / "a.ctm")] == [
        "FIVE",
        "MILLION DOLLARS",
        "MORE",
    ]


def errors(tmp_path, reference, hypothesis):
    (tmp_path / "ref.trn").write_text(f"{reference} (a-1)\n")
    (tmp_path / "hyp.trn").write_text(f"{hypothesis} (a-1)\n")
    return conventions.score(tmp_path / "ref.trn", [tmp_path / "hyp.trn"]).systems[0].total.errors


@pytest.mark.parametrize(
    ("said", "typed"),
    [
        ("fifty eight cows", "58 cows"),
        ("fifty-eight cows", "58 cows"),
        ("one oh one", "101"),
        ("a hundred and one", "101"),
        ("nineteen eighty three", "1983"),
        ("one thousand nine hundred and eighty three", "1983"),
        ("two forty five", "$2.45"),
        ("five point two million dollars", "$5.2 million"),
        ("half past three p m", "3:30 p.m."),
        ("mr smith", "Mr. Smith"),
        ("doctor who", "DR WHO"),
    ],
)
def test_a_numeral_matches_any_of_its_readings(tmp_path, said, typed):
    assert errors(tmp_path, said, typed) == errors(tmp_path, typed, said) == 0


@pytest.mark.parametrize(("said", "typed"), [("fifteen", "50"), ("five", "$5"), ("1.5", "15"), ("13", "30")])
def test_another_number_is_an_error(tmp_path, said, typed):
    assert errors(tmp_path, said, typed) > 0


def test_the_rules_fix_from_the_same_readings():
    (finding,) = conventions.check_text("in 1983", convention="isip")
    assert (finding.rule, finding.fix.safety) == ("numeral", "unsafe")
    assert "one thousand nine hundred eighty three" in finding.advice
    text = "[laughter-21] paid $5 million on Main St. in Ft. Worth"
    assert conventions.fix_text(text, convention="isip", unsafe=True) == (
        "[laughter-twenty] [laughter-one] paid five million dollars on Main Street in Fort Worth"
    )


def test_checking_after_normalizing_meets_no_made_up_token():
    assert normalize_text("Dr.", convention="ldc") == "DOCTOR"
    assert conventions.check_text("Yes.", convention="ldc") == []


def test_snor_of_real_prose_is_only_words_and_is_its_own_snor(data):
    for each in conventions.normalize(data / "samples/earnings21/reference"):
        assert re.fullmatch(r"[A-Z'& -]*", each.text)
        for convention in ("written", "nist", "isip"):
            assert normalize_text(each.text, convention=convention) == each.text


def test_kaldi_style_still_equals_kaldis_own_map(data):
    for line in (data / "samples/kaldi-word-map.tsv").read_text().splitlines():
        token, mapped = line.split("\t")
        # Kaldi makes `ammn-t-` of this malformed token.
        if token != "ammu[n]it[ion]-":
            assert normalize_text(token, convention="isip", style="kaldi") == mapped
