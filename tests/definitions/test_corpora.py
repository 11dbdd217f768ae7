"""The conventions against the corpora that follow them, and against those corpora's own plain words."""

import re
import warnings

import pytest
from rapidfuzz.distance import Levenshtein

import conventions
from benchmarks.markup_recall import CORPORA, missed, texts_of


def words_in(text):
    """CORAAL's plain words join a fragment to the word after it, so hyphens part words on both sides."""
    return re.sub("[-~]", " ", re.sub("[.,?]", "", text)).upper().split()


def normalized(path, convention, **options):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return list(conventions.normalize(path, convention=convention, **options))


def share_that_differs(pairs):
    pairs = [(words_in(" ".join(ours)), words_in(" ".join(theirs))) for ours, theirs in pairs]
    total = sum(len(theirs) for _, theirs in pairs)
    assert total > 50_000
    return sum(Levenshtein.distance(*pair) for pair in pairs) / total


def test_coraal_normalizes_to_its_own_words(data):
    def pairs():
        for path in sorted((data / "corpora/coraal/original").glob("*.txt")):
            rows = (data / "corpora/coraal/words" / f"{path.stem}.nlp").read_text().splitlines()[1:]
            theirs = [row.split("|")[0] for row in rows if not row.startswith("<")]
            yield [each.text for each in normalized(path, "coraal")], theirs

    assert share_that_differs(pairs()) < 0.002


@pytest.mark.parametrize("files", ["eaf/*.eaf", "jefferson/*.txt"])
def test_kiparla_normalizes_to_its_own_words(data, files):
    def pairs():
        for path in sorted((data / "corpora/kiparla").glob(files)):
            lines = (
                (data / "corpora/kiparla/words" / f"{path.stem}.txt").read_text(encoding="utf-8").splitlines()
            )
            rows = [line.partition("\t") for line in lines]
            ours = normalized(path, "jefferson", language="it")
            # ELAN keeps each speaker apart. The plain words keep `xxx`, for what nobody could make out.
            for speaker in {row[0] for row in rows} | {each.speaker for each in ours}:
                theirs = [re.sub(r"(?<!\S)x+(?!\S)", "", text) for who, _, text in rows if who == speaker]
                yield [each.text for each in ours if each.speaker == speaker], theirs

    assert share_that_differs(pairs()) < 0.002


def test_cabnc_normalizes_to_pylangacqs_words(data):
    pylangacq = pytest.importorskip("pylangacq")
    pairs = (
        (
            [each.text for each in normalized(path, "chat")],
            pylangacq.read_chat(str(path), strict=False).words(),
        )
        for path in sorted((data / "corpora/cabnc").glob("*.cha"))
    )
    assert share_that_differs(pairs) < 0.002


def test_none_of_coraals_pauses_counts_as_speech(data):
    folder = data / "corpora/coraal/original"
    rows = [line.split("\t") for path in folder.glob("*.txt") for line in path.read_text().splitlines()[1:]]
    pauses = sum(float(row[4]) - float(row[2]) for row in rows if row[3].startswith("(pause"))
    everything = sum(float(row[4]) - float(row[2]) for row in rows)
    stats = conventions.stats(folder, convention="coraal")
    assert (stats.speech_hours, stats.silence_hours) == pytest.approx(
        ((everything - pauses) / 3600, pauses / 3600)
    )


def test_the_real_slips_in_coraals_markup_are_found(data):
    findings = conventions.check(
        data / "corpora/coraal/original", convention="coraal", select=["malformed-markup"]
    )
    assert sorted(each.text for each in findings) == ["/RD-NAME-3", "/RD-SCHOOL-2", "<laugh", "<whispered>"]


@pytest.mark.parametrize("convention", CORPORA)
def test_planted_slips_are_found(data, convention):
    texts = texts_of(data / f"corpora/{CORPORA[convention][0]}", convention)
    assert len(missed(texts, convention, 400)) <= 20
