"""Scores and comparisons as the JSON that scripts read. Times are in seconds."""

from typing import Any

from conventions.model.findings import seconds
from conventions.scoring.compare.boundaries import Boundaries
from conventions.scoring.compare.run import Comparison, Transcriber
from conventions.scoring.results import Counts, Score, ScoredUtterance, SystemScore

Json = dict[str, Any]

_FIELDS = ["utterances", "words", "correct", "substitutions", "deletions", "insertions", "wer"]
EDIT_NAMES = {"S": "substitutions", "D": "deletions", "I": "insertions"}


def _counts(counts: Counts) -> Json:
    return {field: getattr(counts, field) for field in (*_FIELDS, "wrong_utterances")}


def _timed(record: Json) -> Json:
    return record | {"start": seconds(record["start"]), "end": seconds(record["end"])}


def _utterance(utterance: ScoredUtterance) -> Json:
    counts = {field: getattr(utterance.counts, field) for field in _FIELDS[1:]}
    pairs = [[step.reference, step.hypothesis] for step in utterance.steps]
    return _timed(utterance.heading._asdict()) | {"edits": utterance.edits} | counts | {"pairs": pairs}


def _system(system: SystemScore, details: bool, top: int) -> Json:
    unknown = system.out_of_vocabulary
    record = {
        "name": system.name,
        "total": _counts(system.total),
        "interval": system.interval and system.interval._asdict(),
        "speakers": {name: _counts(counts) for name, counts in system.speakers.items()},
        "labels": {name: _counts(counts) for name, counts in system.labels.items()},
        "commonest": {
            name: [
                {"reference": step.reference, "hypothesis": step.hypothesis, "count": count}
                for step, count in system.commonest(edit, top)
            ]
            for edit, name in EDIT_NAMES.items()
        },
        "out_of_vocabulary": unknown and {"rate": unknown.rate} | unknown._asdict(),
        "missing": system.missing,
    }
    return record | {"utterances": list(map(_utterance, system.utterances()))} if details else record


def _score(score: Score, details: bool, top: int) -> Json:
    return score.method._asdict() | {
        "systems": [_system(system, details, top) for system in score.systems],
        "tests": [test._asdict() for test in score.tests],
        "warnings": score.warnings,
        "left_out": score.left_out,
    }


def _transcriber(transcriber: Transcriber, details: bool, top: int) -> Json:
    found = transcriber.boundaries or Boundaries(0, [], [])
    return _system(transcriber.score, details, top) | {
        "boundaries": {"reference": found.reference, "matched": found.matched, "extra": len(found.extra)},
        "unmatched_boundaries": [
            {"kind": kind, "speaker": speaker, "time": seconds(time)}
            for kind, boundaries in (("missed", found.missed), ("extra", found.extra))
            for speaker, time in boundaries
        ],
        "swapped": transcriber.swapped,
        "disagreements": [_timed(each._asdict()) for each in transcriber.disagreements],
    }


def _comparison(comparison: Comparison, details: bool, top: int) -> Json:
    return {
        "version": comparison.method.version,
        "style": comparison.method.style,
        "tolerance": comparison.tolerance,
        "systems": [_transcriber(each, details, top) for each in comparison.transcribers],
        "warnings": comparison.warnings,
        "left_out": comparison.left_out,
    }


def as_json(result: Score | Comparison, details: bool = False, top: int = 10) -> Json:
    return _score(result, details, top) if isinstance(result, Score) else _comparison(result, details, top)
