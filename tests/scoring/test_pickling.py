"""Results can be stored, and sent between processes."""

import pickle
from pathlib import Path

import pytest

import conventions
from conventions.scoring.output.as_json import as_json
from conventions.scoring.output.as_text import as_text

EXAMPLES = Path(__file__).parents[2] / "examples/scoring"
STM, CTM = EXAMPLES / "reference.stm", EXAMPLES / "small.ctm"


@pytest.mark.parametrize(
    "make",
    [
        lambda _: conventions.score(STM, [CTM, CTM]),
        lambda words: conventions.score(STM, CTM, lexicon=words, keywords=words, style="cased"),
        lambda _: conventions.score(STM, STM, metric="cpwer"),
        lambda _: conventions.score_text(["a train", "$5"], ["a rain", "five dollars"]),
        lambda _: conventions.compare(STM, CTM),
    ],
)
def test_a_pickled_result_gives_the_same_reports(tmp_path, make):
    (words := tmp_path / "words.txt").write_text("train\n", "utf-8")
    result = copy = make(words)
    for _ in range(2):
        copy = pickle.loads(pickle.dumps(copy))
        assert as_json(copy, True, 5) == as_json(result, True, 5)
        assert list(as_text(copy, True, 5)) == list(as_text(result, True, 5))
    conventions.report_alignments(copy, tmp_path / "page.html")
