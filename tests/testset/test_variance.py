import json

import numpy as np
import pytest

from conventions import ContentError, ReadError, split_variance, variance_of
from conventions.testset.components import Design, numbered

TRUE = np.array([0.010, 0.020, 0.005, 0.004])


def sqale(scale=1):
    """20 speakers with 10 sentences each, 3 sentences from 10 of them, and 5 takes from 6."""
    pairs = [(s, f"own {s} {n}") for s in range(20) for n in range(10)]
    pairs += [(s, f"shared {n}") for s in range(10) for n in range(3)]
    pairs += [(s, f"repeated {s}") for s in range(7, 13)] * 5
    return [(f"{copy} {speaker}", f"{copy} {text}") for copy in range(scale) for speaker, text in pairs]


def simulate(pairs, random):
    """Skewed effects, as error rates have."""
    levels = [numbered(labels) for labels in (*zip(*pairs, strict=True), pairs, range(len(pairs)))]
    return sum(random.exponential(v**0.5, len(pairs))[level] for v, level in zip(TRUE, levels, strict=True))


def rows(pairs, scores):
    return [(*pair, score) for pair, score in zip(pairs, scores, strict=True)]


def test_known_components_are_recovered():
    pairs = sqale(100)
    components = variance_of(rows(pairs, simulate(pairs, np.random.RandomState(1)))).components
    assert [each.source for each in components] == ["speaker", "sentence", "interaction", "repetition"]
    assert [each.variance for each in components] == pytest.approx(TRUE, rel=0.2)
    assert sum(each.share for each in components) == pytest.approx(1)


def test_estimates_are_unbiased_at_the_usual_size():
    pairs, random = sqale(), np.random.RandomState(2)
    design = Design(*zip(*pairs, strict=True))
    estimates = np.array([design.estimate(simulate(pairs, random)) for _ in range(2000)])
    assert estimates.mean(0) == pytest.approx(TRUE, rel=0.06)


def test_a_balanced_design_gives_the_textbook_analysis_of_variance():
    pairs = [(s, t) for s in range(7) for t in range(5) for _ in range(3)]
    scores = simulate(pairs, np.random.RandomState(3)).reshape(7, 5, 3)
    cells = scores.mean(2)
    error = scores.var(2, ddof=1).mean()
    crossed = 3 * np.square(cells - cells.mean(0) - cells.mean(1)[:, None] + cells.mean()).sum() / 24
    speaker, sentence = 15 * cells.mean(1).var(ddof=1), 21 * cells.mean(0).var(ddof=1)
    expected = [(speaker - crossed) / 15, (sentence - crossed) / 21, (crossed - error) / 3, error]
    assert Design(*zip(*pairs, strict=True)).estimate(scores.ravel()) == pytest.approx(expected)


def test_the_interaction_of_a_ragged_design_is_what_least_squares_leaves():
    random = np.random.RandomState(4)
    pairs = [(s, t) for s in range(30) for t in range(40) if random.rand() < 0.08]
    scores = simulate(pairs, random)
    matrix = np.hstack([np.eye(40)[list(column)] for column in zip(*pairs, strict=True)])
    fit, _, rank, _ = np.linalg.lstsq(matrix, scores)
    expected = np.square(scores - matrix @ fit).sum() / (len(pairs) - rank)
    assert Design(*zip(*pairs, strict=True)).estimate(scores)[2] == pytest.approx(expected)


@pytest.mark.parametrize(
    ("without", "sources"),
    [
        (["repeated"], ["speaker", "sentence", "interaction+repetition"]),
        (["shared"], ["speaker", "sentence+interaction", "repetition"]),
        (["shared", "repeated"], ["speaker", "sentence+interaction+repetition"]),
    ],
)
def test_sources_that_the_design_confounds_are_reported_together(without, sources):
    pairs = [pair for pair in sqale() if pair[1].split()[1] not in without]
    found = variance_of(rows(pairs, simulate(pairs, np.random.RandomState(5))))
    assert [each.source for each in found.components] == sources
    assert len(found.notes) == len(without)


def test_too_small_a_design_is_refused():
    with pytest.raises(ContentError, match="two speakers"):
        variance_of([("a", "x", 0.1), ("a", "y", 0.2)])


def test_a_perfect_system_has_no_variance():
    assert {each.share for each in variance_of(rows(sqale(), [0] * 260)).components} == {0}


def test_the_scorers_json_gives_what_a_table_gives(cli, tmp_path):
    texts, random = ["a b c d", "e f g h i", "a b c d", "j k l"], np.random.RandomState(6)
    said = [(f"s{s}", n, text, random.randint(3)) for s in range(4) for n, text in enumerate(texts)]
    (tmp_path / "ref.trn").write_text("".join(f"{text} ({s}-{n})\n" for s, n, text, _ in said))
    (tmp_path / "hyp.trn").write_text("".join(f"{text[2 * lost :]} ({s}-{n})\n" for s, n, text, lost in said))
    table = [f"{s};{text};{lost};{len(text.split())}\n" for s, _, text, lost in said]
    (tmp_path / "t.csv").write_text("".join(["Speaker;Sentence;Errors;Words\n", *table, "Total;;9;64\n"]))
    scored = cli("score", "ref.trn", "hyp.trn", "--details", "--output-format", "json").stdout
    (system,) = json.loads(cli("testset", "variance", "-", "--output-format", "json", stdin=scored).stdout)[
        "systems"
    ]
    assert (system["shared_sentences"], system["repeated_sentences"]) == (3, 4)
    assert system["components"] == [
        each._asdict() for each in split_variance(tmp_path / "t.csv")[0].components
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"systems": [{"name": "x"}]}', "--details"),
        ('{"systems": ', "is not JSON"),
        ("speaker,sentence\na,b\n", "--column score="),
        ("speaker,sentence,wer\na,b,high\n", ":2: `high` under `wer` is not a number"),
    ],
)
def test_unusable_scores_are_refused(tmp_path, text, message):
    (tmp_path / "scores").write_text(text)
    with pytest.raises(ReadError, match=message):
        split_variance(tmp_path / "scores")


@pytest.mark.parametrize("words", range(5, 12))
def test_speakers_who_all_score_alike_leave_only_the_sentence(words):
    scored = [(who, str(n), 1 / (words + n)) for who in "abc" for n in range(2)]
    shares = {each.source: each.share for each in variance_of(scored).components}
    assert shares["sentence"] == pytest.approx(1)
    assert shares["interaction+repetition"] == 0
