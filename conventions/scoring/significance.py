"""NIST's four tests between two systems, on the utterances that both were scored on."""

from collections.abc import Iterator

import numpy as np

from conventions.scoring.align.alignment import Alignment
from conventions.scoring.align.cost_table import SUBSTITUTED, UNUSED
from conventions.scoring.align.ragged import Ints
from conventions.scoring.results import Significance, SystemScore
from conventions.scoring.statistics import (
    Numbers,
    matched_pairs_p,
    sign_p,
    signed_rank_p,
    signed_ranks,
)

LEVEL = 0.05


def significance(one: SystemScore, other: SystemScore) -> Iterator[Significance]:
    """Each difference is `one`'s errors less `other`'s. A test with nothing to draw on is left out."""

    def result(test: str, p: float, evidence: Numbers) -> Significance:
        better = None if p >= LEVEL else one.name if evidence.sum() < 0 else other.name
        return Significance((one.name, other.name), test, p, len(evidence), better)

    keys = [
        rows.values[rows.starts] << 32 | rows.lengths for rows in (one.headings.rows, other.headings.rows)
    ]
    _, in_one, in_other = np.intersect1d(keys[0], keys[1], assume_unique=True, return_indices=True)
    if len(in_one):
        stretches = stretch_differences(one.alignment.take(in_one), other.alignment.take(in_other))
        yield result("matched-pairs", matched_pairs_p(stretches), stretches)
        wrong = [system.alignment.counts[1:].any(axis=0).astype(int) for system in (one, other)]
        sentences = wrong[0][in_one] - wrong[1][in_other]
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


def _insertion_places(alignment: Alignment) -> tuple[Ints, Ints]:
    """For each insertion, its utterance and the reference place that it comes before."""
    inserted = np.flatnonzero(alignment.inserted)
    utterances = alignment.hypothesis.rows_of(inserted)
    paired, partners = alignment.paired_places()
    next_paired = np.append(paired, [len(alignment.reference_fates)])[partners.searchsorted(inserted)]
    return utterances, np.minimum(next_paired, alignment.reference.bounds[utterances + 1])


def stretch_differences(one: Alignment, other: Alignment) -> Ints:
    """`one`'s errors less `other`'s, for each stretch with an error. Both share a reference.

    A stretch ends with its utterance, or at two words in a row that both got right with nothing inserted.
    """
    reference = one.reference
    wrong = [(side.reference_fates == SUBSTITUTED) | side.deleted for side in (one, other)]
    insertions = [_insertion_places(side) for side in (one, other)]

    used = np.flatnonzero((one.reference_fates != UNUSED) | (other.reference_fates != UNUSED))
    right = ~(wrong[0] | wrong[1])[used]
    cuts = np.zeros(len(reference.values) + 1, bool)
    cuts[used[1:][right[1:] & right[:-1]]] = True
    for _, places in insertions:
        cuts[places] = False
    cuts_so_far = np.cumsum(cuts)

    errors = []
    for mistaken, (utterances, places) in zip(map(np.flatnonzero, wrong), insertions, strict=True):
        stretches = [cuts_so_far[mistaken] + reference.rows_of(mistaken), cuts_so_far[places] + utterances]
        errors.append(np.bincount(np.concatenate(stretches), minlength=cuts_so_far[-1] + len(reference)))
    differences: Ints = (errors[0] - errors[1])[errors[0] + errors[1] > 0]
    return differences
