"""Two-sided tests for paired differences, and an interval for an error rate."""

from math import erfc, exp, lgamma, log, sqrt
from typing import Any

import numpy as np
from numpy.typing import NDArray

from conventions.scoring.align.ragged import Ints

Numbers = NDArray[np.number[Any]]

Z_95 = 1.959963984540054
FEWEST_GROUPS = 6
MOST_EXACT_RANKS = 100
MOST_EXACT_DIFFERENCES = 50


def _normal_p(z: float) -> float:
    return erfc(abs(z) / sqrt(2))


def sign_p(differences: Numbers) -> float:
    """The exact binomial test that differences are as often positive as negative. Zeros say nothing."""
    trials = int(np.count_nonzero(differences))
    positive = int(np.count_nonzero(differences > 0))
    common = lgamma(trials + 1) - trials * log(2)
    rarer = range(min(positive, trials - positive) + 1)
    return min(1.0, 2 * sum(exp(common - lgamma(k + 1) - lgamma(trials - k + 1)) for k in rarer))


def _exact_p(values: Ints) -> float:
    """The chance of a sum as far from zero as this one, if each sign were the toss of a coin."""
    total, positive = int(np.abs(values).sum()), int(values[values > 0].sum())
    chances = np.zeros(total + 1)
    chances[0] = 1
    for size in np.abs(values).tolist():
        chances = (chances + np.roll(chances, size)) / 2
    return min(1.0, 2 * float(chances[: min(positive, total - positive) + 1].sum()))


def matched_pairs_p(differences: Ints) -> float:
    """Gillick and Cox's test that the mean difference is zero, made exact for a few differences."""
    if len(differences) <= MOST_EXACT_DIFFERENCES:
        return _exact_p(differences)
    if differences.min() == differences.max():
        # With no variance to estimate, all that is known is how many differences agree.
        return sign_p(differences)
    # Sorted, so that the order of the input cannot change the rounding.
    return _normal_p(float(differences.mean() / np.sort(differences).std(ddof=1)) * sqrt(len(differences)))


def signed_ranks(differences: Numbers) -> Ints:
    """Twice the rank of each difference by size, with its sign. Zeros are dropped, and ties share a rank."""
    differences = differences[differences != 0]
    _, size_of, ties = np.unique(np.abs(differences), return_inverse=True, return_counts=True)
    ranks: Ints = (2 * np.cumsum(ties) - ties + 1)[size_of] * np.where(differences > 0, 1, -1)
    return ranks


def signed_rank_p(differences: Numbers) -> float:
    """Wilcoxon's test."""
    ranks = signed_ranks(differences)
    if len(ranks) <= MOST_EXACT_RANKS:
        return _exact_p(ranks)
    return _normal_p(int(ranks.sum()) / sqrt(np.square(ranks, dtype=float).sum()))


def _student_95(freedom: int) -> float:
    """The Cornish-Fisher expansion, within 0.002 from five degrees of freedom."""
    z = Z_95
    terms = (
        (z**3 + z) / 4,
        (5 * z**5 + 16 * z**3 + 3 * z) / 96,
        (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
    )
    return z + sum(term / float(freedom) ** power for power, term in enumerate(terms, 1))


def rate_interval(errors: Ints, words: Ints) -> tuple[float, float] | None:
    """A 95% interval for `sum(errors) / sum(words)`, taking the groups, not the words, as independent."""
    if np.count_nonzero(words) < FEWEST_GROUPS:
        return None
    groups, total = len(words), int(words.sum())
    rate = int(errors.sum()) / total
    # Sorted, so that the order of the input cannot change the rounding.
    squares = np.sort(np.square(errors - rate * words)).sum()
    margin = _student_95(groups - 1) * sqrt(squares * groups / (groups - 1)) / total
    low, high = rate - margin, rate + margin
    if rate <= 1:
        # Groups that happen to agree, as with no errors, are no surer than independent words (Wilson).
        weight = Z_95**2 / total
        centre, spread = rate + weight / 2, sqrt(weight * rate * (1 - rate) + weight**2 / 4)
        low, high = min(low, (centre - spread) / (1 + weight)), max(high, (centre + spread) / (1 + weight))
    return max(low, 0.0), high
