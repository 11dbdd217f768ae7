"""The stretches of NIST's matched-pairs test: what lies between words that both systems got right."""

import numpy as np

from conventions.scoring.align.alignment import Alignment
from conventions.scoring.align.cost_table import SUBSTITUTED, UNUSED
from conventions.scoring.align.ragged import Ints


def _insertion_places(alignment: Alignment) -> tuple[Ints, Ints]:
    """For each insertion, its utterance and the reference place that it comes before."""
    inserted = np.flatnonzero(alignment.inserted)
    utterances = alignment.hypothesis.rows_of(inserted)
    ours, theirs = alignment.paired_places()
    next_paired = np.append(ours, [len(alignment.reference_fates)])[theirs.searchsorted(inserted)]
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
