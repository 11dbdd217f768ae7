import random
import re

import numpy as np
import pytest
from scipy import stats

from conventions.scoring.significance import stretch_differences
from conventions.scoring.statistics import matched_pairs_p, rate_interval, sign_p, signed_rank_p
from tests.scoring.nist_tools import aligned, needs_sctk, sctk, write_trn


@pytest.mark.parametrize(("wins", "losses"), [(49, 51), (10, 11), (9, 11), (0, 6), (5, 5), (20_300, 20_000)])
def test_sign_test_is_the_exact_binomial(wins, losses):
    differences = np.array([1] * wins + [-2] * losses + [0] * 3)
    assert sign_p(differences) == pytest.approx(stats.binomtest(wins, wins + losses).pvalue)


@pytest.mark.parametrize("test", [sign_p, signed_rank_p, matched_pairs_p])
@pytest.mark.parametrize("differences", [[], [0, 0, 0], [3]])
def test_no_evidence_is_no_difference(test, differences):
    assert test(np.array(differences, int)) == pytest.approx(1)


def test_a_difference_that_never_varies_is_significant():
    assert matched_pairs_p(np.ones(60, int)) < 1e-8


def test_three_stretches_prove_nothing():
    assert matched_pairs_p(np.array([1, 1, 2])) == 0.25


@pytest.mark.parametrize(
    ("size", "decimals", "method"),
    [(30, 9, "exact"), (10, 0, stats.PermutationMethod()), (400, 1, "asymptotic")],
)
def test_wilcoxon_agrees_with_scipy(size, decimals, method):
    differences = np.random.default_rng(size).normal(0.2, 2, size).round(decimals)
    assert signed_rank_p(differences) == pytest.approx(stats.wilcoxon(differences, method=method).pvalue)


@pytest.mark.parametrize("speakers", [8, 40])
def test_the_interval_covers_the_true_rate_when_speakers_differ(speakers):
    chance = np.random.default_rng(speakers)
    covered = 0
    for _ in range(1000):
        words = chance.integers(200, 900, speakers)
        low, high = rate_interval(chance.binomial(words, chance.beta(6, 24, speakers)), words)
        covered += low <= 0.2 <= high
    assert 925 <= covered <= 975


def test_no_errors_is_not_certainty():
    low, high = rate_interval(np.zeros(10, int), np.full(10, 10))
    assert (low, high) == pytest.approx(tuple(stats.binomtest(0, 100).proportion_ci(method="wilson")))


def test_too_few_groups_give_no_interval():
    assert rate_interval(np.array([1, 2]), np.array([10, 10])) is None


@needs_sctk
def test_stretches_are_those_of_sc_stats(tmp_path):
    chance = random.Random(1)
    references = [chance.choices("abcdefghij", k=chance.randint(1, 15)) for _ in range(300)]

    def heard(word, rate):
        return chance.choice(["", "x", f"{word} y", f"y {word}"]) if chance.random() < rate else word

    systems = [
        [" ".join(heard(word, rate) for word in words) for words in references] for rate in (0.2, 0.22)
    ]
    references = list(map(" ".join, references))
    reference, sgml = write_trn(tmp_path / "ref.trn", references), ""
    for name, texts in zip("AB", systems, strict=True):
        files = "-r", reference, "trn", "-h", write_trn(tmp_path / name, texts), "trn", name
        sgml += sctk("sclite", *files, "-i", "rm", "-o", "sgml", "stdout", "-f", "0").stdout
    report = sctk("sc_stats", "-p", "-t", "mapsswe", "-v", "-n", "-", input=sgml, cwd=tmp_path).stdout
    figures = re.search(
        r"# segs: (\d+).*?mean: (\S+)\).*?std dev: (\S+)\).*?Z Stat: (\S+)\)", report, re.DOTALL
    )
    count, mean, deviation, z = map(float, figures.groups())

    differences = stretch_differences(*(aligned(references, texts) for texts in systems))
    assert len(differences) == count
    assert (differences.mean(), differences.std(ddof=1)) == pytest.approx((mean, deviation), abs=0.001)
    assert matched_pairs_p(differences) == pytest.approx(2 * stats.norm.sf(abs(z)), abs=0.001)
