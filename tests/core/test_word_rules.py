"""The word rules on faults in other guises than their pages show, and on the guidelines' own examples."""

import pytest

from conventions import ConfigError, check


@pytest.mark.parametrize(
    "text",
    [
        "i seen him me and him gone to the movies naw nah y'all gonna wanna",
        "we saw Dances with Wolves and then Gone with the Wind",
        "the FBI and a TIer BSing the Oakland As a witness IDed him at Texas A&M",
        "country western and rock 'n' roll",
        "the US's policy Sally's book the drivers' cars",
        "huh um ok i see your point",
        "you too take care",
        "it was fifty-fifty",
        "a naïve grandkid",
    ],
)
def test_good_text_has_no_finding(side, text):
    assert [finding.rule for finding in check(side(text)) if finding.rule != "speech-rate"] == []


@pytest.mark.parametrize(
    ("text", "rule", "replacement", "safety"),
    [
        ("Uh-huh we did", "capitalization", "uh-huh", "unsafe"),
        ("That's what we did", "capitalization", "that's", "unsafe"),
        ("we saw it on tv", "capitalization", "TV", "unsafe"),
        ("well thats it", "preferred-spelling", "that's", "unsafe"),
        ("tell 'em so", "preferred-spelling", "them_1", "unsafe"),
        ("i think its just fine", "confused-word", "it's just", "unsafe"),
        ("it was bigger then ours", "confused-word", "bigger than", "unsafe"),
        ("and every one else left", "split-compound", "everyone", "unsafe"),
        ("[laughter-World] [laughter-War] [laughter-II]", "numeral", "[laughter-Two]", "unsafe"),
        ("she is at AT & T", "abbreviation", "AT&T", "unsafe"),
        ("two churchs there", "unknown-word", None, None),
        ("so th-- that one", "punctuation", "th", "unsafe"),
        ("she has a Ph.D. now", "punctuation", "Ph D", "unsafe"),
        ("this and/or that", "punctuation", "and or", "unsafe"),
        ("oh fine,thanks", "punctuation", "fine thanks", "safe"),
        ("oh -- fine", "punctuation", "", "safe"),
    ],
)
def test_a_fault_is_found_once(side, text, rule, replacement, safety):
    [finding] = check(side(text))
    assert finding.rule == rule
    if safety:
        assert (finding.fix.replacement, finding.fix.safety) == (replacement, safety)


def test_a_paste_counts_though_a_word_recurs_in_it(side):
    [finding] = check(side("we drove to the lake with the kids " * 2), select=["repeated-text"])
    assert finding.text == "we drove to the lake with the kids"


def test_a_confusion_needs_both_its_words(side, tmp_path):
    (tmp_path / "conventions.toml").write_text('rules.confused-word.extend-before = { sew = "far" }')
    with pytest.raises(ConfigError, match="`sew` is not a pair"):
        check(side("sew far"))
