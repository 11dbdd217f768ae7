"""Variance components of `score = mean + speaker + sentence + interaction + repetition`.

They are estimated by equating sums of squares to their expectations. That assumes no distribution, which
suits error rates, takes linear time, and gives the textbook analysis of variance on a balanced design.
"""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from conventions.support.errors import ContentError

Floats = NDArray[np.float64]
Indexes = NDArray[np.intp]

_SIMULATIONS = 200
_ROUNDING = 1e-24


class Component(NamedTuple):
    source: str
    """Sources that the design cannot tell apart are joined by `+`."""
    variance: float
    standard_error: float
    share: float


def numbered(labels: Sequence[Hashable]) -> Indexes:
    """A number for each label, counting the distinct ones from 0 as they first appear."""
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(label, len(numbers)) for label in labels], dtype=np.intp)


class Design:
    """Who said what. A cell is all the takes of one sentence by one speaker."""

    def __init__(self, speakers: Sequence[Hashable], sentences: Sequence[Hashable]) -> None:
        self._cell = numbered(list(zip(speakers, sentences, strict=True)))
        _, first, self._takes = np.unique(self._cell, return_index=True, return_counts=True)
        self._speaker, self._sentence = numbered(speakers)[first], numbered(sentences)[first]
        self._per_speaker, self._per_sentence = np.bincount(self._speaker), np.bincount(self._sentence)
        self.speakers, self.sentences = len(self._per_speaker), len(self._per_sentence)
        if not 1 < self.speakers < len(first):
            raise ContentError("splitting the variance needs two speakers, and two sentences from a speaker")
        self.shared_sentences = int(np.count_nonzero(self._per_sentence > 1))
        self.repeated_sentences = int(np.count_nonzero(self._takes > 1))
        self._shared = np.flatnonzero(self._per_sentence[self._sentence] > 1)
        self._repeat_freedom = len(self._cell) - len(first)
        self._crossed_freedom = self._count_cycles()

    def split(self, scores: Floats) -> list[Component]:
        variances, noise = self.estimate(scores), _ROUNDING * np.square(scores).mean()
        # Negative by chance, or positive only by rounding.
        variances[variances < noise] = 0
        random = np.random.RandomState(0)
        errors = np.std([self.estimate(self._simulate(variances, random)) for _ in range(_SIMULATIONS)], 0)
        errors[errors < noise] = 0
        total = variances.sum() or 1.0
        return [
            Component(name, float(variances[at]), float(errors[at]), float(variances[at] / total))
            for at, name in self._names().items()
        ]

    def estimate(self, scores: Floats) -> Floats:
        """The four variances, which chance can make negative. One that cannot be told from the one before
        it is 0, and is counted in that one."""
        means = np.bincount(self._cell, scores) / self._takes
        repetition = interaction = 0.0
        if self._repeat_freedom:
            repetition = _squares(scores - means[self._cell]) / self._repeat_freedom
        if self._crossed_freedom:
            unexplained = self._unexplained(means[self._shared]) / self._crossed_freedom
            interaction = unexplained - repetition * float(np.mean(1 / self._takes[self._shared]))
        cells, noise = len(means), interaction + repetition / self._takes
        within_speakers = _squares(_centred(means, self._speaker))
        within_speakers -= float(noise @ (1 - 1 / self._per_speaker[self._speaker]))
        sentence = within_speakers / (cells - self.speakers)
        total = _squares(means - means.mean()) - noise.sum() * (1 - 1 / cells)
        total -= sentence * (cells - _squares(self._per_sentence) / cells)
        speaker = total / (cells - _squares(self._per_speaker) / cells)
        return np.array([speaker, sentence, interaction, repetition])

    def _names(self) -> dict[int, str]:
        names = {0: "speaker", 1: "sentence"}
        later = {2: ("interaction", self._crossed_freedom), 3: ("repetition", self._repeat_freedom)}
        for at, (name, separable) in later.items():
            if separable:
                names[at] = name
            else:
                names[max(names)] += f"+{name}"
        return names

    def _simulate(self, variances: Floats, random: np.random.RandomState) -> Floats:
        levels = self._speaker[self._cell], self._sentence[self._cell], self._cell, np.arange(len(self._cell))
        scores = np.zeros(len(self._cell))
        for variance, level in zip(variances, levels, strict=True):
            scores += random.normal(0, np.sqrt(variance), level.max() + 1)[level]
        return scores

    def _count_cycles(self) -> int:
        """The degrees of freedom left by fitting every speaker and sentence: a cell that joins two
        which other cells already connect adds one."""
        parent = list(range(self.speakers + self.sentences))

        def root(node: int) -> int:
            while parent[node] != node:
                parent[node] = parent[parent[node]]
                node = parent[node]
            return node

        cycles = 0
        for cell in self._shared:
            one, other = root(int(self._speaker[cell])), root(self.speakers + int(self._sentence[cell]))
            cycles += one == other
            parent[one] = other
        return cycles

    def _unexplained(self, means: Floats) -> float:
        """The least squares that a speaker's effect plus a sentence's leaves, by conjugate gradients."""
        speaker, sentence = self._speaker[self._shared], self._sentence[self._shared]
        sizes = np.bincount(speaker).clip(1)
        residuals = _centred(means, sentence)
        # If speakers score alike, the residuals are only rounding, and give no direction.
        settled = 1e-12 * _squares(residuals) + _ROUNDING * _squares(means)
        direction, before = np.zeros(len(sizes)), np.inf
        for _ in range(2 * len(sizes)):
            gradient = np.bincount(speaker, residuals)
            slope = float(gradient @ (gradient / sizes))
            if slope <= settled:
                break
            direction, before = gradient / sizes + slope / before * direction, slope
            change = _centred(direction[speaker], sentence)
            residuals = residuals - slope / _squares(change) * change
        return _squares(residuals)


def _centred(values: Floats, group: Indexes) -> Floats:
    means: Floats = np.bincount(group, values) / np.bincount(group).clip(1)
    return values - means[group]


def _squares(values: Floats | Indexes) -> float:
    return float(np.square(values).sum())
