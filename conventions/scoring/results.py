"""What `score` and `compare` return."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from conventions.markup.lexicon import Lexicon
from conventions.scoring.align.alignment import Alignment, Step
from conventions.scoring.align.cost_table import SUBSTITUTED, UNUSED
from conventions.scoring.align.ragged import Ints
from conventions.scoring.formatting import ErrorRate
from conventions.scoring.keywords import Keywords
from conventions.scoring.out_of_vocabulary import OutOfVocabulary
from conventions.scoring.pairing.origins import Origins
from conventions.scoring.pairing.utterances import Grouping, Heading, Headings
from conventions.scoring.statistics import rate_interval


class Counts(NamedTuple):
    utterances: int
    wrong_utterances: int
    correct: int
    substitutions: int
    deletions: int
    insertions: int

    @property
    def words(self) -> int:
        """The reference's words, along the choices that the alignment took."""
        return self.correct + self.substitutions + self.deletions

    @property
    def errors(self) -> int:
        return self.substitutions + self.deletions + self.insertions

    @property
    def wer(self) -> float | None:
        return self.errors / self.words if self.words else None

    @property
    def sentence_error_rate(self) -> float | None:
        return self.wrong_utterances / self.utterances if self.utterances else None


class ScoredUtterance(NamedTuple):
    heading: Heading
    counts: Counts
    steps: list[Step]

    @property
    def edits(self) -> str:
        return "".join(step.edit for step in self.steps)


class ConfidenceInterval(NamedTuple):
    """A 95% confidence interval for the error rate."""

    low: float
    high: float
    over: str
    """What was taken as independent: `speakers` or `utterances`."""


@dataclass(frozen=True)
class SystemScore:
    """One hypothesis against the reference. Each view is worked out when it is first asked for."""

    name: str
    alignment: Alignment = field(repr=False)
    headings: Headings = field(repr=False)
    missing: list[str] = field(repr=False)
    """The utterances with words that the hypothesis lacks, and that count as deleted."""
    lexicon: Lexicon | None = field(repr=False)
    origins: tuple[Origins, Origins] | None = field(default=None, repr=False)
    """Where the reference's and the hypothesis's aligned words stand in their files, if that is known."""
    keywords: Keywords | None = field(default=None, repr=False)
    case: ErrorRate | None = field(default=None, repr=False)
    """If the style keeps case: the words in the wrong case, of those that both sides spell alike."""
    punctuation: ErrorRate | None = field(default=None, repr=False)
    """Likewise: the wrong, missing and extra marks, over the reference's."""

    def __getstate__(self) -> dict[str, object]:
        """Open transcripts and lexicons cannot be pickled, so what needs them is worked out now."""
        known = {"headings": self.headings.detached(), "out_of_vocabulary": self.out_of_vocabulary}
        return vars(self) | known | {"lexicon": None, "origins": None}

    @cached_property
    def _table(self) -> Ints:
        """For each field of `Counts`, its value in each utterance."""
        counts = self.alignment.counts
        return np.vstack([np.ones(counts.shape[1], counts.dtype), counts[1:].any(axis=0), counts])

    def _grouped(self, grouping: Grouping) -> dict[str, Counts]:
        """Sorted by name. Names that differ only in letter case are one."""
        names = {name.casefold(): name for name in sorted(set(grouping.names), reverse=True)}
        numbers = {key: number for number, key in enumerate(sorted(names))}
        groups = np.array([numbers[name.casefold()] for name in grouping.names], np.intp)[grouping.groups]
        sums = [np.bincount(groups, values[grouping.members], len(names)) for values in self._table]
        totals = zip(numbers, map(Counts._make, np.array(sums, np.int64).T.tolist()), strict=True)
        return {names[key]: counts for key, counts in totals if counts.utterances}

    @cached_property
    def total(self) -> Counts:
        return Counts._make(self._table.sum(axis=1).tolist())

    @cached_property
    def speakers(self) -> dict[str, Counts]:
        return self._grouped(self.headings.by_speaker())

    @cached_property
    def labels(self) -> dict[str, Counts]:
        """By the labels of an STM reference. An utterance counts under each of its labels."""
        return self._grouped(self.headings.by_label())

    @cached_property
    def interval(self) -> ConfidenceInterval | None:
        """None where there are too few speakers and too few utterances to tell."""
        by_speaker = np.array([(counts.errors, counts.words) for counts in self.speakers.values()])
        if bounds := rate_interval(*by_speaker.reshape(-1, 2).T):
            return ConfidenceInterval(*bounds, "speakers")
        counts = self.alignment.counts
        bounds = rate_interval(counts[1:].sum(axis=0), counts[:3].sum(axis=0))
        return bounds and ConfidenceInterval(*bounds, "utterances")

    @cached_property
    def out_of_vocabulary(self) -> OutOfVocabulary | None:
        """None without a lexicon. Fragments and classes such as `%HESITATION` are not looked up."""
        if self.lexicon is None:
            return None
        alignment = self.alignment
        counts = np.bincount(alignment.reference.values[alignment.reference_fates != UNUSED]).tolist()
        return OutOfVocabulary.of(zip(alignment.vocabulary.words, counts, strict=False), self.lexicon)

    def utterances(self) -> Iterator[ScoredUtterance]:
        """Each utterance with its aligned words, in the reference's order."""
        for number, counts in enumerate(self._table.T.tolist()):
            yield ScoredUtterance(self.headings[number], Counts._make(counts), self.alignment.steps(number))

    def commonest(self, edit: str, limit: int = 10) -> list[tuple[Step, int]]:
        """The commonest substitutions (`S`), deletions (`D`) or insertions (`I`), with their counts."""
        if not limit:
            return []
        alignment, words = self.alignment, self.alignment.vocabulary.words
        said, heard = alignment.reference.values, alignment.hypothesis.values
        # A pair of word ids as one number. Id 0 is no word.
        if edit == "S":
            codes = said.compress(alignment.reference_fates == SUBSTITUTED).astype(np.int64) * len(words)
            codes += heard.compress(alignment.hypothesis_fates == SUBSTITUTED)
        elif edit == "D":
            codes = said.compress(alignment.deleted).astype(np.int64) * len(words)
        else:
            codes = heard.compress(alignment.inserted)
        codes, counts = np.unique(codes, return_counts=True)
        # Ties go by spelling, because word ids follow the order of the input.
        kept = counts >= (np.sort(counts)[-limit] if limit < len(counts) else 0)
        found = sorted(
            (-count, words[code // len(words)], words[code % len(words)])
            for code, count in zip(codes[kept].tolist(), counts[kept].tolist(), strict=True)
        )
        return [(Step(edit, one or None, other or None), -count) for count, one, other in found[:limit]]


class Significance(NamedTuple):
    """One test of whether two systems differ."""

    systems: tuple[str, str]
    test: str
    """`matched-pairs`, `mcnemar`, `sign` or `wilcoxon`."""
    p: float
    trials: int
    """The stretches, utterances or speakers that the test drew on."""
    better: str | None
    """The system that the test favours, if p is under 0.05."""


class Method(NamedTuple):
    """What made the figures. Only figures made in the same way can be compared."""

    version: str
    style: str
    characters: bool = False
    only_present: bool = False
    glm: str | None = None
    homophones: str | None = None
    metric: str = "wer"
    collar: float | None = None
    language: str | None = None
    """None if nobody named one."""
    unspaced: str | None = None
    """`all` or `some`, if so much of the reference has no spaces, and is scored by characters."""


@dataclass(frozen=True)
class Score:
    """What `score` returns: a `SystemScore` for each hypothesis, and the tests between them."""

    method: Method
    systems: list[SystemScore]
    tests: list[Significance]
    warnings: list[str]
    left_out: list[str]
    """A line for each side, on the files, tiers, utterances and bracketed words that were not scored."""
