"""A rule's page: its docstring, taken apart so that it can be shown and its examples run."""

import inspect
import re
import textwrap
from collections.abc import Iterator
from typing import Unpack

from conventions.checking.rule_set import make_rule
from conventions.extension.page import Example, Page, Setting
from conventions.extension.registry import installed
from conventions.extension.rule import Rule
from conventions.settings.definition import require_rules
from conventions.settings.options import Options
from conventions.settings.workspace import Workspace

_EXAMPLE = re.compile(r"^(Bad|Good)(?:, in (\S+))?:\n((?:    .*\n|\n)+)", re.MULTILINE)


def examples_of(rule: type[Rule]) -> Iterator[Example]:
    for label, name, text in _EXAMPLE.findall(_docstring(rule)):
        yield Example(label == "Good", name, textwrap.dedent(text).strip("\n") + "\n")


def example_convention(rule: type[Rule]) -> str:
    return rule.example_convention or installed().defaults["string convention"]


def page_of(rule: Rule) -> Page:
    opening, _, reason = _EXAMPLE.sub("", _docstring(type(rule))).strip().partition("\n\n")
    summary, examples = " ".join(opening.split()), list(examples_of(type(rule)))
    settings = [
        Setting(name.replace("_", "-"), getattr(rule, name), option.description)
        for name, option in rule.options().items()
    ]
    settings.append(Setting("severity", rule.severity, "`error` or `warning`."))
    enabled = rule.name in rule.convention.definition.selected
    return Page(rule.name, rule.severity, enabled, summary, reason, examples, settings)


def rules(**options: Unpack[Options]) -> list[Page]:
    """Returns each rule's page, with the current folder's settings. Raises `ConfigError` for bad ones."""
    workspace = Workspace(options)
    convention = workspace.convention_in()
    names = sorted([*workspace.registry.rules, *convention.definition.templates])
    return [page_of(make_rule(name, convention, workspace.registry)) for name in names]


def explain(name: str, **options: Unpack[Options]) -> Page:
    """Returns one rule's page, as `rules` does. Raises `ConfigError` if no rule has this name."""
    workspace = Workspace(options)
    convention = workspace.convention_in()
    require_rules(convention.definition, [name], workspace.registry, "")
    return page_of(make_rule(name, convention, workspace.registry))


def _docstring(rule: type[Rule]) -> str:
    return inspect.cleandoc(rule.__doc__ or "") + "\n"
