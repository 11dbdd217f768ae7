"""The findings in one transcript."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from conventions.checking.locate import Locator
from conventions.checking.offers import without_blocked_fixes
from conventions.checking.rule_set import RuleSet
from conventions.checking.tokens import Blame
from conventions.extension.convention import Convention
from conventions.extension.registry import Registry
from conventions.extension.rule import Rule
from conventions.model.findings import Finding
from conventions.settings.config import Config
from conventions.settings.transcript import Transcript
from conventions.settings.workspace import Workspace
from conventions.support.errors import ReadError
from conventions.support.progress import no_progress

if TYPE_CHECKING:
    from conventions.checking.baseline.entry import Entry
    from conventions.checking.baseline.file import Baseline


def make_rule(name: str, convention: Convention, registry: Registry) -> Rule:
    """A rule with the settings that the convention gives it."""
    definition = convention.definition
    settings = definition.rule_tables.get(name, ())
    if name in definition.templates:
        rule = registry.templates.get(definition.templates[name], settings[0].where)(convention, settings)
        rule.name = name
        return rule
    return registry.rules.get(name)(convention, settings)


def make_rules(convention: Convention, registry: Registry) -> list[Rule]:
    """Rules that are off but have settings are made too, so that a slip in those shows now."""
    names = sorted(convention.definition.selected.union(convention.definition.rule_tables))
    return [make_rule(name, convention, registry) for name in names]


class Review(NamedTuple):
    """A transcript's findings, held against a baseline."""

    new: list[Finding]
    accepted: Sequence[tuple[Finding, "Entry"]] = ()
    stale: Sequence["Entry"] = ()
    """The entries whose rule ran and did not find them."""


class AudioError(ReadError):
    """Audio that cannot be found or read. All else in the transcript was checked, and gave `findings`."""

    problems: Sequence[ReadError] = ()
    findings: Sequence[Finding] = ()

    def __str__(self) -> str:
        return "\n".join(dict.fromkeys(map(str, self.problems)))


def _read_baseline(path: Path) -> "Baseline":
    from conventions.checking.baseline.file import Baseline

    return Baseline.read(path)


class Checker:
    """Keep one for many files: it remembers its verdict on each distinct token."""

    def __init__(self, workspace: Workspace, baseline: "Baseline | None" = None) -> None:
        """`baseline` stands in for the one that the options or the configuration name."""
        self.workspace, self.given_baseline = workspace, baseline
        options = workspace.options
        self._rules = cache(self._rule_set)
        self._track_reader = None
        if "audio" in options:
            from conventions.audio.track_reader import TrackReader

            self._track_reader = TrackReader(Path(options["audio"]), options.get("progress", no_progress))
        self._read_baseline = cache(_read_baseline)

    def __reduce__(self) -> tuple[type["Checker"], tuple[object, ...]]:
        return Checker, (self.workspace, self.given_baseline)

    def rules(self, convention: Convention) -> Sequence[Rule]:
        return self._rules(convention).selected

    def baseline(self, config: Config) -> "Baseline | None":
        path = self.workspace.options.get("baseline", config.baseline)
        return self.given_baseline or (self._read_baseline(Path(path)) if path else None)

    def check(self, transcript: Transcript) -> list[Finding]:
        """The findings that no baseline accepts."""
        return self.review(transcript).new

    def review(self, transcript: Transcript) -> Review:
        problems: list[ReadError] = []
        review = self._held_against_baseline(transcript, self._findings(transcript, problems))
        if problems:
            error = AudioError(problems[0].path, problems[0].cause)
            error.problems, error.findings = problems, review.new
            raise error
        return review

    def _held_against_baseline(self, transcript: Transcript, findings: list[Finding]) -> Review:
        document, baseline = transcript.document, self.baseline(transcript.config)
        if not baseline or not baseline.entries_of(document.path):
            return Review(findings)

        from conventions.checking.baseline.review import sort_out

        rules, was_emptied = self.rules(transcript.convention), not any(document.tiers)
        ran = {rule.name for rule in rules if was_emptied or rule.can_judge(document)}
        ran -= transcript.config.ignored_rules(document.path)
        return Review(*sort_out(findings, baseline, transcript, ran))

    def _rule_set(self, convention: Convention) -> RuleSet:
        return RuleSet(make_rules(convention, self.workspace.registry), convention, bool(self._track_reader))

    def _findings(self, transcript: Transcript, problems: list[ReadError]) -> list[Finding]:
        document, rules = transcript.document, self._rules(transcript.convention)
        flagged = rules.flags(document)
        for tier, track in self._track_reader.tracks(document, problems) if self._track_reader else ():
            flagged += rules.audio_flags(tier, track)
        locator, ignored = Locator(transcript), transcript.config.ignored_rules(document.path)
        findings = []
        for rule, flag in flagged:
            if rule.name not in ignored:
                with Blame(rule):
                    findings.append(locator.finding(rule.name, rule.severity, flag))
        findings.sort(key=lambda finding: (finding.path, finding.line, finding.column, finding.rule))
        return without_blocked_fixes(findings, rules.selected)
