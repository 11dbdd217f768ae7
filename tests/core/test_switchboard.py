"""The released corpus, against an independent census and Kaldi's recipe."""

from collections import Counter

from conventions import check, normalize, normalize_text

CENSUS = {
    "adjacent-silence": 20,
    "long-utterance": 77,
    "short-silence": 1_178,
    "short-utterance": 78_031,
    "speech-rate": 687 + 1_669,
    **dict.fromkeys(
        ["bare-fragment", "empty-utterance", "first-start", "gap", "overlap", "reversed-times"], 0
    ),
    **dict.fromkeys(["silence-with-speech", "unbalanced-aside", "unknown-event", "unknown-variant"], 0),
    **dict.fromkeys(["unusual-character", "utterance-id"], 0),
}


def test_the_findings_match_the_census(data):
    findings = check(data / "switchboard", extend_select=["short-utterance"])
    counts = Counter(finding.rule for finding in findings)
    assert {rule: counts[rule] for rule in CENSUS} == CENSUS
    assert 0 < counts["malformed-markup"] < 10
    assert counts["preferred-spelling"] >= 21

    def saying(rule, words):
        return sum(finding.rule == rule and words in finding.message for finding in findings)

    assert saying("speech-rate", "over 5") == 687
    assert (saying("word-alignment", "it runs"), saying("word-alignment", "the word before")) == (36, 2)
    real_faults = {"alright", "it's own", "should of", "g[overment]-", "begi[ning]-", "4O[1K]-"}
    assert real_faults <= {finding.text for finding in findings}


def test_every_utterance_normalizes_with_no_markup_left(data):
    texts = [utterance.text for utterance in normalize(data / "switchboard")]
    assert len(texts) == 314_088
    assert set("".join(texts)).isdisjoint("[]{}<>_abcdefghijklmnopqrstuvwxyz")


def test_the_kaldi_style_equals_kaldis_recipe(data):
    pairs = [line.split("\t") for line in (data / "samples/kaldi-word-map.tsv").read_text().splitlines()]
    different = [token for token, kaldi in pairs if normalize_text(token, style="kaldi") != kaldi]
    assert len(pairs) > 5_000
    assert different == ["ammu[n]it[ion]-"]


def test_every_entry_of_the_whole_releases_dictionary_normalizes(data):
    dictionary = data / "switchboard/sw-ms98-dict.text"
    lines = dictionary.read_text().splitlines()[1:]
    tokens = [line.split()[0] for line in lines if line.strip() and not line.startswith("#")]
    assert len(tokens) > 38_000
    assert set(normalize_text(" ".join(tokens), lexicon=dictionary)).isdisjoint("[]{}<>_")
    slips = "ad[juster] [laughter-couldn]'t ex[specially]-/especially]"
    assert normalize_text(slips, lexicon=dictionary) == "AD- COULDN'T EX-"
