"""Where a system's scores vary: between speakers, between sentences, or between takes of one sentence."""

import json
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, Unpack

import numpy as np

from conventions.extension.format import Reading
from conventions.io.cells import DecimalMark, label_key
from conventions.io.tables import Table, read_table
from conventions.model.source import Source
from conventions.scoring.align.vocabulary import spelling_of
from conventions.settings.options import Options, PathName
from conventions.settings.workspace import Workspace
from conventions.support.errors import ContentError, ReadError
from conventions.support.terminal import counted
from conventions.testset.components import Component, Design
from conventions.testset.facts import ROLES

_ROLES = {
    "speaker": ROLES["speaker"],
    "score": ("score", "wer", "error rate", "word error rate", "accuracy", "value"),
    "errors": ("errors", "error count"),
    "words": ("word count", "words", "reference words"),
    "sentence": ("sentence id", "prompt id", "sentence", "prompt", "reference", *ROLES["text"]),
    "system": ("system",),
}

Scored = tuple[str, str, float | None]
"""An utterance's speaker, sentence and score."""


class Variance(NamedTuple):
    """Of one system's scores, which are word error rates as fractions unless a table gives others."""

    name: str
    utterances: int
    speakers: int
    sentences: int
    shared_sentences: int
    repeated_sentences: int
    mean: float
    components: list[Component]
    notes: list[str]


def split_variance(
    scores: PathName, *, decimal_mark: DecimalMark | None = None, **options: Unpack[Options]
) -> list[Variance]:
    """Split the variance of utterances' scores between speakers, sentences and repetitions.

    `scores` is a table, read with `decimal_mark`, or the JSON of `score --details`. Returns a `Variance` for
    each system. Raises `ReadError` for a bad file, and `ContentError` as `variance_of` does.
    """
    source, reading = Workspace(options).load(scores)
    is_json = source.text.lstrip().startswith("{")
    systems = _from_json(source) if is_json else _from_table(source, reading, decimal_mark)
    if not systems:
        raise ReadError(source.path, "holds no score")
    return [variance_of(scored, name) for name, scored in systems]


def variance_of(scored: Sequence[Scored], name: str = "") -> Variance:
    """Split the variance of `scored`, which has each utterance's speaker, sentence and score.

    Returns a `Variance` called `name`. A score of None is left out. Raises `ContentError` unless there are
    two speakers, and two sentences from one of them.
    """
    kept = [each for each in scored if each[2] is not None]
    try:
        design = Design([label_key(each[0]) for each in kept], [label_key(each[1]) for each in kept])
    except ContentError as error:
        raise ContentError(f"{name}: {error}" if name else error) from None
    scores = np.array([each[2] for each in kept], dtype=float)
    components = design.split(scores)
    notes = list(_notes(components, len(scored) - len(kept)))
    sizes = design.speakers, design.sentences, design.shared_sentences, design.repeated_sentences
    return Variance(name, len(kept), *sizes, float(scores.mean()), components, notes)


def _notes(components: Sequence[Component], unscored: int) -> Iterator[str]:
    sources = " ".join(each.source for each in components)
    if unscored:
        yield f"left out {counted(unscored, 'utterance')} with no score or no reference words"
    if "+interaction" in sources:
        yield "no two speakers share two sentences, so sentence and interaction cannot be separated"
    if "+repetition" in sources:
        yield "no speaker repeats a sentence, so repetition cannot be estimated separately"


def _from_json(source: Source) -> list[tuple[str, list[Scored]]]:
    try:
        return [
            (str(system["name"]), [_scored(each) for each in system["utterances"]])
            for system in json.loads(source.text)["systems"]
        ]
    except json.JSONDecodeError as error:
        raise ReadError(source.path, f"is not JSON: {error.msg}", error.lineno) from None
    except (LookupError, TypeError, ValueError, RecursionError):
        cause = "has no utterance's score; write them with `conventions score --details --output-format json`"
        raise ReadError(source.path, cause) from None


def _scored(utterance: dict[str, Any]) -> Scored:
    sentence = " ".join(spelling_of(reference) for reference, _ in utterance["pairs"] if reference)
    rate = utterance["wer"]
    return str(utterance["speaker"]), sentence, None if rate is None else float(rate)


def _from_table(source: Source, reading: Reading, mark: DecimalMark | None) -> list[tuple[str, list[Scored]]]:
    table = read_table(source, _ROLES, ["speaker", "sentence"], reading.columns).without_totals()
    speakers, sentences = (table.column(table.roles[role]).filled() for role in ("speaker", "sentence"))
    names = table.column(table.roles["system"]).filled() if "system" in table.roles else []
    systems: dict[str, list[Scored]] = {}
    for row, scored in enumerate(zip(speakers, sentences, _scores(table, mark), strict=True)):
        systems.setdefault(names[row] if names else source.path.name, []).append(scored)
    return list(systems.items())


def _scores(table: Table, mark: DecimalMark | None) -> list[float | None]:
    if "score" in table.roles:
        return table.column(table.roles["score"]).numbers(mark)
    if not {"errors", "words"} <= table.roles.keys():
        cause = "no column is headed `wer` or `score`, and no two `errors` and `words`"
        raise ReadError(table.source.path, f"{cause}; name one with --column score=HEADING")
    errors, words = (table.column(table.roles[role]).numbers(mark) for role in ("errors", "words"))
    pairs = zip(errors, words, strict=True)
    return [wrong / total if total and wrong is not None else None for wrong, total in pairs]
