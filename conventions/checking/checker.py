"""The findings in one transcript."""

from collections.abc import Iterator
from functools import cache

from conventions.checking.locate import Locator
from conventions.checking.rule import DocumentRule, Rule
from conventions.checking.tokens import Blame, Flagged, TokenRules
from conventions.model.findings import Finding
from conventions.model.transcript import Document
from conventions.registry import Registry
from conventions.settings.workspace import Convention, Transcript, Workspace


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
        rules = [rule for rule in made if rule.name in definition.selected]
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


class Checker:
    """Keep one for many files: it remembers its verdict on each distinct token."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self._rules = cache(lambda convention: _Rules(convention, workspace.registry))

    def __reduce__(self) -> tuple[type["Checker"], tuple[Workspace]]:
        return Checker, (self.workspace,)

    def check(self, transcript: Transcript) -> list[Finding]:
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
