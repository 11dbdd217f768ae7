"""NIST's four tests between two systems, on the utterances that both were scored on."""

from collections.abc import Iterator

import numpy as np

from conventions.scoring.results import Significance, SystemScore
from conventions.scoring.statistics.formulas import (
    Numbers,
    matched_pairs_p,
    sign_p,
    signed_rank_p,
    signed_ranks,
)
from conventions.scoring.statistics.stretches import stretch_differences

LEVEL = 0.05


def significance(one: SystemScore, other: SystemScore) -> Iterator[Significance]:
    """Each difference is `one`'s errors less `other`'s. A test with nothing to draw on is left out."""

    def result(test: str, p: float, evidence: Numbers) -> Significance:
        better = None if p >= LEVEL else one.name if evidence.sum() < 0 else other.name
        return Significance((one.name, other.name), test, p, len(evidence), better)

    keys = [
        rows.values[rows.starts] << 32 | rows.lengths for rows in (one.headings.rows, other.headings.rows)
    ]
    _, ours, theirs = np.intersect1d(keys[0], keys[1], assume_unique=True, return_indices=True)
    if len(ours):
        stretches = stretch_differences(one.alignment.take(ours), other.alignment.take(theirs))
        yield result("matched-pairs", matched_pairs_p(stretches), stretches)
        wrong = [system.alignment.counts[1:].any(axis=0).astype(int) for system in (one, other)]
        sentences = wrong[0][ours] - wrong[1][theirs]
        yield result("mcnemar", sign_p(sentences), sentences[sentences != 0])

    both = [
        (counts.wer, other.speakers[name].wer)
        for name, counts in one.speakers.items()
        if name in other.speakers
    ]
    if rates := [first - second for first, second in both if first is not None and second is not None]:
        # Rounded, so that differences that are equal as fractions share a rank.
        speakers = np.round(rates, 12)
        yield result("sign", sign_p(speakers), np.sign(speakers[speakers != 0]))
        yield result("wilcoxon", signed_rank_p(speakers), signed_ranks(speakers))
