"""A rule's page: its docstring, taken apart so that it can be shown and its examples run."""

import inspect
import json
import re
import textwrap
from collections.abc import Mapping
from typing import NamedTuple, Unpack

from conventions.checking.checker import make_rule
from conventions.checking.rule import Rule
from conventions.settings.options import Options
from conventions.settings.workspace import Workspace

_EXAMPLE = re.compile(r"^(Bad|Good)(?:, in (\S+))?:\n((?:    .*\n|\n)+)", re.MULTILINE)
_LONGEST_VALUE_SHOWN = 300


class Example(NamedTuple):
    good: bool
    file_name: str
    """Empty if the text is bare utterances."""
    text: str


class Setting(NamedTuple):
    key: str
    value: object
    description: str


class Page(NamedTuple):
    name: str
    severity: str
    enabled: bool
    summary: str
    reason: str
    examples: list[Example]
    settings: list[Setting]

    def markdown(self) -> str:
        blocks = [f"## {self.name}", self.summary, self.reason]
        for example in self.examples:
            label = "Good" if example.good else "Bad"
            place = f", in `{example.file_name}`" if example.file_name else ""
            blocks += [f"{label}{place}:", textwrap.indent(example.text, "    ").rstrip()]
        options = [f"- `{key} = {_as_toml(value)}`: {meaning}" for key, value, meaning in self.settings]
        blocks += [f"Settings, under `[rules.{self.name}]`:", "\n".join(options)]
        return "\n\n".join(filter(None, blocks)) + "\n"


def examples_of(rule: type[Rule]) -> list[Example]:
    found = _EXAMPLE.findall(_docstring(rule))
    return [
        Example(label == "Good", name, textwrap.dedent(text).strip("\n") + "\n")
        for label, name, text in found
    ]


def page_of(rule: Rule) -> Page:
    summary, _, reason = _EXAMPLE.sub("", _docstring(type(rule))).strip().partition("\n\n")
    settings = [
        Setting(name.replace("_", "-"), getattr(rule, name), option.description)
        for name, option in rule.options().items()
    ]
    settings.append(Setting("severity", rule.severity, "`error` or `warning`."))
    enabled = rule.name in rule.convention.definition.selected
    return Page(
        rule.name,
        rule.severity,
        enabled,
        " ".join(summary.split()),
        reason,
        examples_of(type(rule)),
        settings,
    )


def rules(**options: Unpack[Options]) -> list[Page]:
    """Every rule, with the settings that it has in the current folder."""
    workspace = Workspace(options)
    convention = workspace.convention_in()
    names = sorted([*workspace.registry.rules, *convention.definition.templates])
    return [page_of(make_rule(name, convention, workspace.registry)) for name in names]


def explain(name: str, **options: Unpack[Options]) -> Page:
    workspace = Workspace(options)
    convention = workspace.convention_in()
    convention.definition.require_rules([name], workspace.registry, "")
    return page_of(make_rule(name, convention, workspace.registry))


def _docstring(rule: type[Rule]) -> str:
    return inspect.cleandoc(rule.__doc__ or "") + "\n"


def _as_toml(value: object) -> str:
    if isinstance(value, Mapping):
        text = "{" + ",".join(f" {_as_toml(key)} = {_as_toml(item)}" for key, item in value.items()) + " }"
    else:
        text = json.dumps(value, ensure_ascii=False)
    if len(text) <= _LONGEST_VALUE_SHOWN:
        return text
    return f"{text[:_LONGEST_VALUE_SHOWN].rpartition(', ')[0]}, … {text[-1]}"
