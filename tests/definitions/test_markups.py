import re

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import conventions
from conventions import ContentError, Kind, normalize_text
from conventions.api import SpacedGrammarMarkup
from conventions.settings.workspace import shared_workspace

PRIMOCK = "examples/primock57/primock57.toml"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("{ it's / it is / @ } late", "{ IT'S / IT IS / @ } LATE"),
        ("{a/{b/c}} {d}", "{ A / { B / C } } D"),
        ("{ um / } so @", "UM SO"),
        ("(uh) (you know), (th-) -ing", "(UH) (YOU) (KNOW) (TH-) -ING"),
        ("-1K -'s -5 -.5", "-ONE K -'S MINUS FIVE MINUS POINT FIVE"),
        ("(%HESITATION) %bcack", "(%HESITATION) %BCACK"),
        ("i've;tag1 { um;tag1; / uh;;tag2 }", "I'VE { UM / UH }"),
        ("[door slams] so <unk> <sil>", "SO"),
        ("Oh, hello. and/or P.'S", "OH HELLO AND OR P'S"),
        ("IGNORE_TIME_SEGMENT_IN_SCORING", "IGNORE_TIME_SEGMENT_IN_SCORING"),
        ("{ 58 / (2) }", "{ FIFTY EIGHT / (TWO) }"),
    ],
)
def test_nist(text, words):
    assert normalize_text(text, convention="nist") == words


@pytest.mark.parametrize(
    "text",
    [
        "{ a / b",
        "a / b }",
        "w[ent- home",
        "w[ent]-",
        "-[th]at",
        "[laughter-do]",
        "<noise so",
        "{" * 21 + "a" + "}" * 21,
    ],
)
def test_nist_markup_with_no_meaning_is_refused(text):
    with pytest.raises(ContentError):
        normalize_text(text, convention="nist")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("He said: “yes”—and 'no', 'yes' (twice).", "HE SAID YES AND NO YES TWICE"),
        ("the kids' rock 'n' roll, 'cause it’s goin' on", "THE KIDS' ROCK 'N' ROLL 'CAUSE IT'S GOIN' ON"),
        ("ka 'ōlelo, ‘āina ‘A‘ole fa'a 'ia'i", "KA 'ŌLELO 'ĀINA 'A'OLE FA'A 'IA'I"),
        ("'Ōsaka' ‘Ōita.’ 'I'm at one' 'O'Hara is", "ŌSAKA ŌITA I'M AT ONE O'HARA IS"),
        ("uh-, the-… that--and -ing", "UH- THE- THAT AND -ING"),
        (">> -Hello. ♪ [Music playing] <|0.00|> [BLANK_AUDIO] 😀", "HELLO"),
        ("right.Um, the U.S. Ph.D. at AT&T", "RIGHT UM THE US PHD AT AT&T"),
        ("[Music and so", "MUSIC AND SO"),
        ("a < b and c > d", "A LESS THAN B AND C GREATER THAN D"),
        ("你好，世界。「我有3个」", "你好 世界 我有3个"),
        ("नमस्ते दुनिया। مرحبا، كيف؟", "नमस्ते दुनिया مرحبا كيف"),
        ("¿Qué? «été», l'homme, col·legi. Привет!", "QUÉ ÉTÉ L'HOMME COL·LEGI ПРИВЕТ"),
        ("[ríe] Hola [música] [suspira] [soupire]", "HOLA"),
        ("▁so ▁then", "SO THEN"),
    ],
)
def test_written(text, words):
    assert normalize_text(text, convention="written") == words


def test_a_bracket_with_no_partner_is_reported_in_written_text():
    (finding,) = conventions.check_text("so [Music and so", convention="written")
    assert (finding.rule, finding.text) == ("malformed-markup", "[Music")


def test_a_first_run_on_real_files_finds_only_their_few_faults(data):
    folders = [
        data / f"samples/{name}"
        for name in ("nist", "earnings21/reference", "earnings21/hypothesis", "calls")
    ]
    found = {(finding.path.rpartition("/")[2], finding.rule) for finding in conventions.check(folders)}
    two_ways = {(name, "inconsistent-spelling") for name in ("4320211.txt", "4341191.txt")}
    assert found == {("tima_hyp.ctm", "reversed-times"), *two_ways}


PIECES = [
    *" \t\n{}()[]<>/@;\\-'.,:$%&#+_*½²–ſİ٣",
    *("a", "Th", "é", "我", "s", "0", "12", "1983", "th", "St", "million", "May", "com", "p.m."),
    *("<UNSURE>", "</UNSURE>", "<UNIN/>", " ", " "),
]
texts = st.lists(st.sampled_from(PIECES), max_size=12).map("".join) | st.text(max_size=20)


@pytest.mark.parametrize("convention", ["nist", "written", PRIMOCK])
@settings(max_examples=300)
@given(text=texts)
@example(text="(" * 900 + ")" * 900)
@example(text="9" * 1999)
def test_any_text_has_words_or_is_reported(convention, text):
    forms = conventions.parse(text, convention=convention)
    assert "".join("".join(form.text for form in forms).split()) == "".join(text.split())
    markup = shared_workspace({"convention": convention}).convention_in().forms.markup
    if set(markup.joiners).isdisjoint(text):
        assert [form.text for form in forms] == text.split()
    if any(form.kind is Kind.MALFORMED for form in forms):
        assert convention != "written" or re.search(r"[][<>{]|\(\(|_1|\d:\d", text)
        with pytest.raises(ContentError):
            normalize_text(text, convention=convention)
    elif any(each.rule == "garbled-text" for each in conventions.check_text(text, convention=convention)):
        with pytest.raises(ContentError, match="is garbled"):
            normalize_text(text, convention=convention)
    elif convention == "written" and Kind.UNTRANSCRIBED not in {form.kind for form in forms}:
        assert not re.search(r"[][<>(){}!?\"*;]", normalize_text(text, convention=convention))


def test_a_group_in_a_plugins_token_pattern_leaves_the_tokens_whole():
    class Grouped(SpacedGrammarMarkup):
        name, builder = "grouped", object
        grammar = "text: TOKEN*\nstart: TOKEN\n" + r"TOKEN: /(\(F \w+\)|\S)+/"

    assert Grouped().split("so (F um), then") == ["so", "(F um),", "then"]
