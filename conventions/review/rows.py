"""One transcript's part of the page: its counts, and each finding as the page's script takes it."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from conventions.checking.baseline.entry import Entry
from conventions.checking.baseline.file import Baseline
from conventions.checking.checker import AudioError, Checker, Review
from conventions.checking.coverage import FileCoverage, coverage_of
from conventions.checking.pages import page_of
from conventions.corpus.counts import Counts, Tallier
from conventions.model.document import Document
from conventions.model.findings import Finding, seconds
from conventions.model.tier import Utterance
from conventions.support.errors import ReadError
from conventions.support.terminal import printable

_NEIGHBOUR_WORDS = 6
_NEIGHBOUR_CHARACTERS = 60


class Row(NamedTuple):
    shown: dict[str, Any]
    entry: Entry
    """The baseline's entry that accepts the finding, or the one that would."""
    accepted: bool
    details: Mapping[str, Any]


class FilePart(NamedTuple):
    counts: Counts
    error: ReadError | None = None
    rows: Sequence[Row] = ()
    baseline: Path | None = None
    summaries: Mapping[str, str] = {}
    """Of the rules that have a finding."""
    coverage: FileCoverage | None = None


class Reader:
    """Checks and counts a file in one reading, since standard input can be read only once."""

    def __init__(self, checker: Checker, spare: Path) -> None:
        """`spare` is the baseline for files that have none."""
        self.checker, self._spare = checker, spare
        self._tallier = Tallier()
        self._summaries: dict[str, str] = {}

    @cached_property
    def spare_baseline(self) -> Baseline:
        # Saving from the page would replace one that is there, so its entries must be kept.
        return Baseline.read_if_present(self._spare)

    @cached_property
    def _spare_checker(self) -> Checker:
        return Checker(self.checker.workspace, self.spare_baseline)

    def __call__(self, path: str) -> FilePart:
        try:
            transcript = self.checker.workspace.open(path)
        except ReadError as error:
            return FilePart(Counts(), error)
        named = self.checker.baseline(transcript.config)
        checker, baseline = (self.checker, named) if named else (self._spare_checker, self.spare_baseline)
        problem = coverage = None
        try:
            coverage = coverage_of(checker, transcript)
            review = checker.review(transcript)
        except ReadError as error:
            review, problem = Review(list(error.findings) if isinstance(error, AudioError) else []), error

        document = transcript.document
        judged = [(each, baseline.entry(each, document.path), False) for each in review.new]
        judged += [(each, entry, True) for each, entry in review.accepted]
        judged.sort(key=lambda each: (each[0].path, each[0].line, each[0].column, each[0].rule))
        utterances = _by_heading(document) if judged else {}
        rows = [
            Row(_shown(each, utterances.get(_heading(each))), entry, accepted, each.details or {})
            for each, entry, accepted in judged
        ]
        found = {each.rule for each, _, _ in judged}
        for rule in checker.rules(transcript.convention):
            if rule.name in found and rule.name not in self._summaries:
                self._summaries[rule.name] = page_of(rule).summary
        summaries = {name: self._summaries[name] for name in sorted(found)}
        counts = self._tallier.counts(transcript)
        return FilePart(counts, problem, rows, baseline.path, summaries, coverage)


def _heading(finding: Finding) -> tuple[object, ...]:
    return finding.tier or "", finding.speaker or "", finding.utterance, finding.start, finding.context


def _by_heading(document: Document) -> dict[tuple[object, ...], Utterance | None]:
    """None where several utterances are alike. A finding whose context is cut short matches none."""
    found: dict[tuple[object, ...], Utterance | None] = {}
    for tier in document.tiers:
        for each in tier:
            name = each.id if tier.has_ids else None
            heading = tier.name, tier.speaker, name, seconds(each.start), each.text.strip()
            found[heading] = None if heading in found else each
    return found


def _shown(finding: Finding, utterance: Utterance | None) -> dict[str, Any]:
    context, (first, last) = finding.context, finding.context_span
    if last - first >= len(context) and (context != finding.text or " " in context):
        # It is about the utterance as a whole, or about its times.
        first = last = 0
    previous, following = _neighbours(utterance) if utterance else ("", "")
    texts = {
        "message": finding.message,
        "advice": finding.advice,
        "path": finding.path,
        "speaker": finding.speaker or finding.tier or "",
        "utterance": finding.utterance or "",
        "previous": previous,
        "before": context[:first],
        "flagged": context[first:last],
        "after": context[last:],
        "next": following,
    }
    fix = finding.fix
    return {name: _one_line(text) for name, text in texts.items()} | {
        "rule": finding.rule,
        "severity": finding.severity,
        "place": f"{finding.line}:{finding.column}",
        "start": finding.start,
        "end": finding.end,
        "fix": fix and {"safety": fix.safety, "replacement": _one_line(fix.replacement)},
    }


def _one_line(text: str) -> str:
    return printable(text.replace("\r\n", " ").replace("\n", " "))


def _neighbours(utterance: Utterance) -> tuple[str, str]:
    """The end of what the speaker said before, and the start of what comes next."""
    texts, index = utterance.tier.texts, utterance.index
    earlier, later = (texts[at].strip() if 0 <= at < len(texts) else "" for at in (index - 1, index + 1))
    tail = " ".join(earlier[-_NEIGHBOUR_CHARACTERS:].split(" ")[-_NEIGHBOUR_WORDS:])
    head = " ".join(later[:_NEIGHBOUR_CHARACTERS].split(" ")[:_NEIGHBOUR_WORDS])
    return "… " * (tail != earlier) + tail, head + " …" * (head != later)
