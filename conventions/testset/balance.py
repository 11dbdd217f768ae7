"""How evenly words, unknown words and measures such as perplexity fall across speakers."""

from collections import Counter
from collections.abc import Iterable, Sequence
from statistics import fmean, pstdev
from typing import NamedTuple

from conventions.markup.lexicon import Lexicon
from conventions.scoring.align.vocabulary import spelling_of
from conventions.scoring.out_of_vocabulary import OutOfVocabulary
from conventions.testset.facts import FactTable
from conventions.testset.material import Entry

UNKNOWN = "unknown"


class Spread(NamedTuple):
    """Of one figure across speakers."""

    mean: float
    deviation: float
    least: float
    most: float


class Balance(NamedTuple):
    speakers: dict[str, dict[str, str | float]]
    """Each speaker's groups and figures. A measure is the mean over the speaker's utterances."""
    groups: dict[str, dict[str, int]]
    """For gender and each other group, the number of speakers with each value."""
    spreads: dict[str, Spread]

    def as_json(self) -> dict[str, object]:
        return self._asdict() | {"spreads": {name: each._asdict() for name, each in self.spreads.items()}}


def unknown_words(entries: Iterable[Entry], lexicon: Lexicon) -> OutOfVocabulary:
    return OutOfVocabulary.of(
        Counter(w for entry in entries for w in entry.sentence.split()).items(), lexicon
    )


def count_unknown(entry: Entry, found: OutOfVocabulary) -> int:
    return sum(spelling_of(word) in found.unknown for word in entry.sentence.split())


def by_speaker(entries: Iterable[Entry]) -> dict[str, list[Entry]]:
    grouped: dict[str, list[Entry]] = {}
    for entry in entries:
        grouped.setdefault(entry.speaker, []).append(entry)
    return grouped


def balance_of(
    said: dict[str, list[Entry]],
    speakers: FactTable,
    measures: Sequence[str],
    groups: Sequence[str],
    lexicon: Lexicon | None,
) -> Balance:
    """`said` has the utterances under each speaker's key."""
    rows: dict[str, dict[str, str | float]] = {}
    figures: dict[str, list[float]] = {}
    for key, entries in sorted(said.items()):
        facts, own = speakers.get(key), dict[str, float]()
        if entries:
            own["utterances"] = len(entries)
        if any(entry.text for entry in entries):
            own["words"] = sum(len(entry.sentence.split()) for entry in entries)
        if lexicon and (found := unknown_words(entries, lexicon)).rate is not None:
            own |= {"oov": sum(found.unknown.values()), "oov_rate": found.rate}
        for name in measures:
            known = [entry.facts for entry in entries] or [facts]
            if values := [float(each[name]) for each in known if name in each]:
                own[name] = fmean(values)
        rows[speakers.names[key]] = {**{name: facts.get(name, UNKNOWN) for name in groups}, **own}
        for name, value in own.items():
            figures.setdefault(name, []).append(value)
    return Balance(
        rows,
        {name: dict(sorted(Counter(str(row[name]) for row in rows.values()).items())) for name in groups},
        {name: Spread(fmean(each), pstdev(each), min(each), max(each)) for name, each in figures.items()},
    )
