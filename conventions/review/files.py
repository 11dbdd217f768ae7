"""One transcript's part of the page: what was checked in it, its counts and its findings."""

import os
from collections.abc import Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Literal, NamedTuple

from conventions.checking.baseline.file import Baseline
from conventions.checking.checker import AudioError, Checker
from conventions.checking.coverage import FileCoverage
from conventions.checking.pages import page_of
from conventions.checking.run import check_transcript
from conventions.corpus.counts import CorpusCounts, TranscriptCounter
from conventions.extension.page import Page
from conventions.extension.rule import AudioRule
from conventions.review.rows import FindingRow, digest, rows_of
from conventions.settings.config import Config
from conventions.settings.options import PathName
from conventions.settings.transcript import Transcript
from conventions.support.errors import ConventionsError, ReadError
from conventions.support.grouping import grouped
from conventions.support.inputs import add_inputs, current_inputs, recording_inputs
from conventions.support.stamps import Stamps, stamp

DEFAULT_BASELINE = "conventions-baseline.json"

_page_of = lru_cache(page_of)


class Baselines:
    """The baselines of the files under review. A review is how one is first made, so none need exist."""

    def __init__(self, named: PathName | Literal[False] | None) -> None:
        self._named = named
        self._read: dict[str, Baseline] = {}
        self._stamps: dict[str, str] = {}

    def of(self, config: Config) -> Baseline:
        named = config.baseline if self._named is None else self._named
        return self.at(os.path.abspath(named or DEFAULT_BASELINE))

    def at(self, path: str) -> Baseline:
        """By its absolute path, as it was last read or saved. Raises `ConfigError` if it is no baseline."""
        if path not in self._read:
            self._load(path)
        return self._read[path]

    def refresh(self) -> list[tuple[Baseline, Baseline]]:
        """Read again those that changed elsewhere. Returns each as it was and as it is."""
        changed = [path for path, earlier in self._stamps.items() if stamp(path) != earlier]
        return [(self._read[path], self._load(path)) for path in changed]

    def save(self, baseline: Baseline) -> None:
        baseline.save()
        path = str(baseline.path)
        self._read[path], self._stamps[path] = baseline, stamp(path)

    def _load(self, path: str) -> Baseline:
        before = stamp(path)
        self._read[path], self._stamps[path] = Baseline.read_if_present(Path(path)), before
        return self._read[path]


class HowChecked(NamedTuple):
    format: str
    convention: str
    rules: tuple[str, ...]
    """Those that ran."""
    audio: bool
    """Some rule held it against its audio."""


class FilePart(NamedTuple):
    path: str
    counts: CorpusCounts
    stamps: Stamps
    """Of the transcript, and of what was read with it."""
    error: ConventionsError | None = None
    coverage: FileCoverage | None = None
    how: HowChecked | None = None
    baseline: str = ""
    """Its absolute path. Empty if the transcript could not be read."""
    rows: Sequence[FindingRow] = ()
    pages: Sequence[Page] = ()
    """Of the rules that have a finding."""
    speakers: Mapping[str, int] = {}
    """Each one's number of words."""
    digest: str = ""
    """Of the text that was checked."""


class FileReviewer:
    """Checks and counts a file in one reading, since standard input can be read only once."""

    def __init__(self, checker: Checker, baselines: Baselines) -> None:
        self._checker, self._baselines, self._counter = checker, baselines, TranscriptCounter()

    def __call__(self, path: str) -> FilePart:
        checker = self._checker
        # The settings come first, so that they are not taken for the transcript's companions.
        self._baselines.of(checker.workspace.config_in(os.path.dirname(path)))
        stamps = Stamps([Path(path)])
        with recording_inputs(afresh=True):
            try:
                part = self._checked(path, checker.workspace.open(path), stamps)
            except ReadError as error:
                part = FilePart(path, CorpusCounts(), stamps, error)
            read = current_inputs()
        add_inputs(read)
        stamps.add(map(Path, read))
        return part

    def _checked(self, path: str, transcript: Transcript, stamps: Stamps) -> FilePart:
        checker, document = self._checker, transcript.document
        checker.given_baseline = baseline = self._baselines.of(transcript.config)
        result, counts = check_transcript(checker, transcript, path), self._counter.counts(transcript)
        has_rows = result.findings or result.review.accepted
        rows = rows_of(result.review, transcript, baseline.name_of(document.path)) if has_rows else []
        found, rules = {row.finding.rule for row in rows}, checker.rules(transcript.convention)
        return FilePart(
            path,
            counts,
            stamps,
            result.error,
            result.coverage,
            self._how_checked(transcript, result.error),
            str(baseline.path),
            rows,
            [_page_of(rule) for rule in rules if rule.name in found],
            self._words_by_speaker(transcript, counts),
            digest(document.source.text),
        )

    def _how_checked(self, transcript: Transcript, error: ConventionsError | None) -> HowChecked | None:
        if error and not isinstance(error, AudioError):
            return None
        document, ignored = transcript.document, transcript.config.ignored_rules(transcript.document.path)
        selected = (rule for rule in self._checker.rules(transcript.convention) if rule.name not in ignored)
        ran = [r for r in selected if r.can_judge(document) and not (error and isinstance(r, AudioRule))]
        heard = any(isinstance(rule, AudioRule) and rule.has_audio for rule in ran)
        names = tuple(rule.name for rule in ran)
        return HowChecked(transcript.format.name, transcript.convention.name, names, heard)

    def _words_by_speaker(self, transcript: Transcript, counts: CorpusCounts) -> dict[str, int]:
        document = transcript.document
        tiers_of = grouped(document.tiers, lambda tier: tier.speaker or tier.name)
        if len(tiers_of) == 1:
            return dict.fromkeys(tiers_of, counts.totals["words"])
        alone = (transcript._replace(document=document.with_tiers(tiers)) for tiers in tiers_of.values())
        return dict(
            zip(tiers_of, (self._counter.counts(each).totals["words"] for each in alone), strict=True)
        )
