"""A hypothesis and the reference as pairs of utterances, ready to align."""

from dataclasses import dataclass

import numpy as np

from conventions.scoring.align.aligner import align
from conventions.scoring.align.alignment import Alignment
from conventions.scoring.align.lattice import depths
from conventions.scoring.align.ragged import Bools, Ints, Ragged
from conventions.scoring.align.vocabulary import OPEN, Vocabulary
from conventions.scoring.inputs.encoding import Encoded
from conventions.scoring.pairing.headings import Headings
from conventions.scoring.pairing.pairing import Pairs
from conventions.scoring.pairing.pieces import Pieces
from conventions.support import limits
from conventions.support.errors import ContentError


@dataclass(frozen=True)
class Paired:
    headings: Headings
    reference: Ragged
    hypothesis: Ragged
    blocks: Ints
    present: Bools

    @classmethod
    def of(cls, reference: Encoded, hypothesis: Encoded, pieces: Pieces, pairs: Pairs) -> "Paired":
        reference.refuse_problems(pairs.rows.values)
        if hypothesis.problems:
            hypothesis.refuse_problems(pieces.rows_of(pairs.pieces.values))
        return cls(
            Headings(reference.side, pairs.rows),
            reference.words.gathered(pairs.rows),
            pieces.words.gathered(pairs.pieces),
            pairs.blocks,
            pairs.present,
        )

    def missing(self) -> list[str]:
        """The utterances with words for which the hypothesis has nothing, not even an empty line."""
        lost = np.flatnonzero(~self.present & (self.reference.lengths > 0))
        return [self.headings[number].id for number in lost.tolist()]

    def align(self, vocabulary: Vocabulary, jobs: int) -> Alignment:
        sides = self.reference.joined(self.blocks), self.hypothesis.joined(self.blocks)
        for side in sides:
            self._refuse_excess(side)
        alignment = align(vocabulary, *sides, jobs)
        return (
            alignment
            if len(alignment.reference) == len(self.reference)
            else alignment.divided(self.reference, self.blocks)
        )

    def _refuse_excess(self, side: Ragged) -> None:
        def refuse(block: int, cause: str) -> None:
            row = self.headings.rows.values[self.headings.rows.starts[self.blocks[block]]]
            raise ContentError(f"{self.headings.reference.place(row)}: this or its hypothesis has {cause}")

        if side.lengths.max(initial=0) > limits.ALIGNED_WORDS:
            cause = f"over {limits.ALIGNED_WORDS:,} words or characters; divide it into utterances"
            refuse(int(side.lengths.argmax()), cause)
        branching = np.flatnonzero(side.count(side.values == OPEN))
        rows = side.take(branching)
        depth = depths(rows.values)
        trunk = np.flatnonzero(np.append([0], depth) == 0)
        for places, cause in (
            (
                np.flatnonzero(depth > limits.ALTERNATION_DEPTH),
                f"alternations nested over {limits.ALTERNATION_DEPTH} deep",
            ),
            (
                trunk[:-1][np.diff(trunk) > limits.ALTERNATION_WORDS],
                f"an alternation of over {limits.ALTERNATION_WORDS:,} words",
            ),
        ):
            if len(places):
                refuse(branching[rows.rows_of(places)[0]], cause)
