"""How evenly words, unknown words and measures such as perplexity fall across speakers."""

from collections import Counter
from collections.abc import Iterable, Mapping
from statistics import fmean, pstdev
from typing import NamedTuple

from conventions.markup.lexicon import Lexicon
from conventions.scoring.out_of_vocabulary import OutOfVocabulary
from conventions.testset.dataset import Dataset, Item
from conventions.testset.facts import FactColumns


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


def unknown_words(items: Iterable[Item], lexicon: Lexicon) -> OutOfVocabulary:
    return OutOfVocabulary.of(Counter(word for item in items for word in item.words).items(), lexicon)


def balance_of(said: Mapping[str, list[Item]], dataset: Dataset, columns: FactColumns) -> Balance:
    """`said` has the utterances under each speaker's key."""
    speakers, lexicon = dataset.speakers, dataset.lexicon
    measures, groups = columns.among(dataset.fact_names)
    rows: dict[str, dict[str, str | float]] = {}
    figures: dict[str, list[float]] = {}
    for key, items in sorted(said.items()):
        facts, own = speakers.get(key), dict[str, float]()
        if items:
            own["utterances"] = len(items)
        if any(item.text for item in items):
            own["words"] = sum(len(item.words) for item in items)
        if lexicon and (found := unknown_words(items, lexicon)).rate is not None:
            own |= {"oov": sum(found.unknown.values()), "oov_rate": found.rate}
        for name in measures:
            known = [item.facts for item in items] or [facts]
            if values := [float(each[name]) for each in known if name in each]:
                own[name] = fmean(values)
        rows[speakers.names[key]] = {**{name: facts.get(name, "unknown") for name in groups}, **own}
        for name, value in own.items():
            figures.setdefault(name, []).append(value)
    return Balance(
        rows,
        {name: dict(sorted(Counter(str(row[name]) for row in rows.values()).items())) for name in groups},
        {name: Spread(fmean(each), pstdev(each), min(each), max(each)) for name, each in figures.items()},
    )
