"""Words of a reference that a GLM keeps any hypothesis from matching.

NIST's English files write out a CTM's `DON'T` as `DO NOT`, and expect a reference that has done so already.
"""

from collections import Counter

import numpy as np

from conventions.normalizing.glm import Glm
from conventions.scoring.align.vocabulary import FIRST_WORD, WordIds
from conventions.scoring.inputs.encoding import Encoded
from conventions.scoring.inputs.transcript_set import TranscriptSet
from conventions.scoring.pairing.index import some_of
from conventions.support.terminal import counted


def unmatchable_warnings(
    glm: Glm | None, ids: WordIds, reference: Encoded, hypothesis: TranscriptSet
) -> list[str]:
    if glm is None:
        return []
    ours = glm.filter(reference.side.transcripts[0].format.name, "ref")
    theirs = glm.filter(hypothesis.transcripts[0].format.name, "hyp")
    uses = list(zip(ids, np.bincount(reference.words.values).tolist(), strict=False))[FIRST_WORD:]
    lost = Counter(
        {word: n for word, n in uses if n and word not in theirs(word).split() and ours(word) == word}
    )
    if not lost:
        return []
    return [
        f"the GLM rewrites {some_of([word for word, _ in lost.most_common()])} only in the hypothesis,"
        f" so {counted(lost.total(), 'word')} of the reference cannot match; use rules that map both sides"
    ]
