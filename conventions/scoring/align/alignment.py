"""What the aligner found: the fate of every word, read as counts or as steps."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from conventions.scoring.align.cost_table import CORRECT, SUBSTITUTED, UNPAIRED, UNUSED
from conventions.scoring.align.ragged import Bools, Ints, Ragged
from conventions.scoring.align.vocabulary import SKIP_COST, Vocabulary


class Step(NamedTuple):
    """One column of an alignment. `edit` is C, S, D or I; a skipped optional word is C."""

    edit: str
    reference: str | None
    hypothesis: str | None


PlacedStep = tuple[str, int | None, int | None]
"""A step with, for each of its words, its place in the alignment's flat arrays."""


@dataclass(frozen=True)
class Alignment:
    vocabulary: Vocabulary
    reference: Ragged
    hypothesis: Ragged
    reference_fates: Ints
    hypothesis_fates: Ints

    def take(self, pairs: Ints) -> "Alignment":
        def fates(side: Ragged, values: Ints) -> Ints:
            return Ragged(values, side.bounds).take(pairs).values

        return Alignment(
            self.vocabulary,
            self.reference.take(pairs),
            self.hypothesis.take(pairs),
            fates(self.reference, self.reference_fates),
            fates(self.hypothesis, self.hypothesis_fates),
        )

    def paired_places(self) -> tuple[Ints, Ints]:
        """The places of the reference's words that are paired, and of their partners."""
        paired, partners = (
            np.flatnonzero((fates == CORRECT) | (fates == SUBSTITUTED))
            for fates in (self.reference_fates, self.hypothesis_fates)
        )
        return paired, partners

    def divided(self, reference: Ragged, blocks: Ints) -> "Alignment":
        """The same steps, cut at the rows of `reference`, which were aligned in runs with these bounds."""
        paired, partners = self.paired_places()
        after_last_pair = np.append([0], partners + 1)[paired.searchsorted(reference.bounds)]
        block_starts = self.hypothesis.starts.repeat(np.diff(blocks))
        bounds = np.maximum(after_last_pair, np.append(block_starts, [len(self.hypothesis.values)]))
        return replace(self, reference=reference, hypothesis=Ragged(self.hypothesis.values, bounds))

    def _missed(self, side: Ragged, fates: Ints) -> Bools:
        """Which words are unpaired and not optional."""
        missed: Bools = fates == UNPAIRED
        places = np.flatnonzero(missed)
        missed[places] = self.vocabulary.skip_cost.take(side.values.take(places)) == SKIP_COST
        return missed

    @cached_property
    def deleted(self) -> Bools:
        return self._missed(self.reference, self.reference_fates)

    @cached_property
    def inserted(self) -> Bools:
        return self._missed(self.hypothesis, self.hypothesis_fates)

    @cached_property
    def counts(self) -> Ints:
        """Rows of correct words, substitutions, deletions and insertions, with a column for each pair."""
        reference, hypothesis = self.reference, self.hypothesis
        substitutions = reference.count(self.reference_fates == SUBSTITUTED)
        deletions, insertions = reference.count(self.deleted), hypothesis.count(self.inserted)
        # As in sclite, an optional word that only the hypothesis has is a correct word.
        words = reference.lengths - reference.count(self.reference_fates == UNUSED)
        words += hypothesis.count((self.hypothesis_fates == UNPAIRED) & ~self.inserted)
        return np.stack([words - substitutions - deletions, substitutions, deletions, insertions])

    def placed_steps(self, pair: int) -> Iterator[PlacedStep]:
        """A pair's steps in order. Among unpaired words, sclite puts the reference's first."""
        down, across = self.reference.span(pair), self.hypothesis.span(pair)
        heard = [item for item in enumerate(self.hypothesis_fates[across].tolist(), across.start) if item[1]]
        heard.reverse()

        def unpaired_hypothesis_words() -> Iterator[PlacedStep]:
            while heard and heard[-1][1] == UNPAIRED:
                place = heard.pop()[0]
                yield ("I" if self.inserted[place] else "C", None, place)

        for place, fate in enumerate(self.reference_fates[down].tolist(), down.start):
            if fate == UNPAIRED:
                yield ("D" if self.deleted[place] else "C", place, None)
            elif fate != UNUSED:
                yield from unpaired_hypothesis_words()
                yield ("S" if fate == SUBSTITUTED else "C", place, heard.pop()[0])
        yield from unpaired_hypothesis_words()

    def steps(self, pair: int) -> list[Step]:
        def word(side: Ragged, place: int | None) -> str | None:
            return None if place is None else self.vocabulary.words[side.values.item(place)]

        return [
            Step(edit, word(self.reference, down), word(self.hypothesis, across))
            for edit, down, across in self.placed_steps(pair)
        ]
