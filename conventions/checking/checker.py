"""The findings in one transcript."""

from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from conventions.checking.locate import Locator
from conventions.checking.rule import DocumentRule, Rule
from conventions.checking.tokens import Blame, Flagged, TokenRules
from conventions.model.findings import Finding
from conventions.model.transcript import Document
from conventions.registry import Registry
from conventions.settings.config import Config
from conventions.settings.workspace import Convention, Transcript, Workspace

if TYPE_CHECKING:
    from conventions.baseline.entry import Entry
    from conventions.baseline.file import Baseline


def make_rule(name: str, convention: Convention, registry: Registry) -> Rule:
    """A rule with the settings that the convention gives it."""
    definition = convention.definition
    settings = definition.rule_tables.get(name, ())
    if name in definition.templates:
        rule = registry.templates.get(definition.templates[name], settings[0].where)(convention, settings)
        rule.name = name
        return rule
    return registry.rules.get(name)(convention, settings)


class _Rules:
    def __init__(self, convention: Convention, registry: Registry) -> None:
        definition = convention.definition
        # Rules that are off are made too, so that a slip in their settings shows now.
        names = sorted(definition.selected.union(definition.rule_tables))
        made = [make_rule(name, convention, registry) for name in names]
        self.selected = rules = [rule for rule in made if rule.name in definition.selected]
        self._token_rules = TokenRules(rules, convention.forms)
        self._document_rules = [rule for rule in rules if isinstance(rule, DocumentRule)]

    def flags(self, document: Document) -> Iterator[Flagged]:
        for tier in document.tiers:
            yield from self._token_rules.check(tier)
        for rule in self._document_rules:
            with Blame(rule):
                flags = list(rule.check_document(document))
            for flag in flags:
                yield rule, flag


class Review(NamedTuple):
    """A transcript's findings, held against a baseline."""

    new: list[Finding]
    accepted: Sequence[tuple[Finding, "Entry"]] = ()
    stale: Sequence["Entry"] = ()
    """The entries whose rule ran and did not find them."""


def _read_baseline(path: Path) -> "Baseline":
    from conventions.baseline.file import Baseline

    return Baseline.read(path)


class Checker:
    """Keep one for many files: it remembers its verdict on each distinct token."""

    def __init__(self, workspace: Workspace, baseline: "Baseline | None" = None) -> None:
        """`baseline` stands in for the one that the options or the configuration name."""
        self.workspace, self._baseline = workspace, baseline
        self._rules = cache(lambda convention: _Rules(convention, workspace.registry))
        self._read_baseline = cache(_read_baseline)

    def __reduce__(self) -> tuple[type["Checker"], tuple[object, ...]]:
        return Checker, (self.workspace, self._baseline)

    def rules(self, convention: Convention) -> Sequence[Rule]:
        return self._rules(convention).selected

    def baseline(self, config: Config) -> "Baseline | None":
        path = self.workspace.options.get("baseline", config.baseline)
        return self._baseline or (self._read_baseline(Path(path)) if path else None)

    def check(self, transcript: Transcript) -> list[Finding]:
        """The findings that no baseline accepts."""
        return self.review(transcript).new

    def review(self, transcript: Transcript) -> Review:
        findings, baseline = self._findings(transcript), self.baseline(transcript.config)
        document = transcript.document
        if not baseline or not (entries := baseline.entries_of(document.path)):
            return Review(findings)

        from conventions.baseline.matching import match

        ran = {rule.name for rule in self.rules(transcript.convention) if rule.can_judge(document)}
        ran -= transcript.config.ignored_rules(document.path)
        tiers = {tier.name for tier in document.tiers} if transcript.reading.tiers else None
        judged = [e for e in entries if e["rule"] in ran and (tiers is None or e.get("tier", "") in tiers)]
        matched = match([baseline.entry(finding, document.path) for finding in findings], judged)
        return Review(
            [finding for index, finding in enumerate(findings) if index not in matched],
            [(findings[index], judged[matched[index]]) for index in sorted(matched)],
            [judged[index] for index in sorted(set(range(len(judged))).difference(matched.values()))],
        )

    def _findings(self, transcript: Transcript) -> list[Finding]:
        document, locator = transcript.document, Locator(transcript.format)
        ignored = transcript.config.ignored_rules(document.path)
        findings = []
        for rule, flag in self._rules(transcript.convention).flags(document):
            if rule.name not in ignored:
                with Blame(rule):
                    findings.append(locator.finding(rule.name, rule.severity, flag))
        return sorted(
            findings, key=lambda finding: (finding.path, finding.line, finding.column, finding.rule)
        )
