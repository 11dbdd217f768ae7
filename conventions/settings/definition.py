"""A convention, as its TOML file and those it extends define it. A configuration is one more layer."""

import re
from collections.abc import Iterable, Mapping
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from conventions.errors import ConfigError, unknown_name
from conventions.lexicon import Lexicon
from conventions.model.brackets import BracketReader, Brackets
from conventions.model.declared import DeclaredMarkup, Tag
from conventions.model.markup import Markup
from conventions.model.strangers import Stranger, StrangerSpotter
from conventions.registry import Registry
from conventions.settings.table import Table, extension_chain
from conventions.settings.tags import read_brackets, read_tags


class Spoken(NamedTuple):
    """How abbreviations and symbols are said. An entry may give two forms: `foot/feet`."""

    abbreviations: Mapping[str, str] = {}
    after_name: Mapping[str, str] = {}
    before_number: Mapping[str, str] = {}
    symbols: Mapping[str, str] = {}
    after_number: Mapping[str, str] = {}

    @classmethod
    def read(cls, table: Table) -> "Spoken":
        spoken = cls(*(table.get(field.replace("_", "-"), {}) for field in cls._fields))
        table.finish()
        for symbol in spoken.symbols:
            if len(symbol) != 1 or symbol.isalnum():
                raise table.error("symbols", f"takes single symbols, not `{symbol}`")
        # `Dr.` is how people will type the key of `Dr`.
        return cls(*({key.removesuffix("."): words for key, words in each.items()} for each in spoken))

    def under(self, other: "Spoken") -> "Spoken":
        """Both sets of entries. An empty one removes what was inherited."""
        merged = ({**old, **new} for old, new in zip(self, other, strict=True))
        return Spoken(*({key: words for key, words in each.items() if words} for each in merged))


class Layer(NamedTuple):
    """The keys that a convention file and a configuration share."""

    where: str
    select: tuple[str, ...] | None = None
    extend_select: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    rules: Mapping[str, Table] = {}
    words: tuple[str, ...] = ()
    lexicons: tuple[Path, ...] = ()
    spoken: Spoken = Spoken()
    tags: tuple[Tag, ...] = ()
    brackets: Brackets = Brackets()

    @classmethod
    def read(cls, table: Table) -> "Layer":
        rules = table.table("rules")
        return cls(
            where=table.where,
            select=table.strings("select") if "select" in table else None,
            extend_select=table.strings("extend-select"),
            ignore=table.strings("ignore"),
            rules={name: rules.table(name) for name in rules},
            words=table.strings("words"),
            lexicons=table.paths("lexicon"),
            spoken=Spoken.read(table.table("spoken")),
            tags=read_tags(table.table("tags")),
            brackets=read_brackets(table.table("brackets")),
        )


class Definition(NamedTuple):
    name: str
    markup: str = ""
    lexicon_names: tuple[str, ...] = ()
    """Names of lexicon files to look for in and above the transcripts' folder."""
    selected: frozenset[str] = frozenset()
    passed_over: frozenset[str] = frozenset()
    """The rules that a later `select` left out, though no layer ignores them. They can still block fixes."""
    rule_tables: Mapping[str, tuple[Table, ...]] = {}
    """Each rule's settings, the most general first."""
    templates: Mapping[str, str] = {}
    """The template of each rule that a file defines."""
    words: tuple[str, ...] = ()
    lexicons: tuple[Path, ...] = ()
    spoken: Spoken = Spoken()
    tags: tuple[Tag, ...] = ()
    brackets: Brackets = Brackets()
    ancestry: tuple[str, ...] = ()
    """The names of its own file and of those that it extends."""
    misreads: tuple[str, ...] = ()
    """The conventions whose markup its grammar would take for words or events."""

    def under(self, layer: Layer, registry: Registry) -> "Definition":
        """This definition with a more particular layer over it."""
        new = {name: table.get("template", "") for name, table in layer.rules.items() if "template" in table}
        for name, template in new.items():
            if template not in registry.templates:
                raise unknown_name("template", template, registry.templates, layer.rules[name].where)
            if name in registry.rules:
                raise ConfigError(f"{layer.where}: `{name}` is already a rule; give yours another name")
        defined = self._replace(templates={**self.templates, **new})
        named = [*(layer.select or ()), *layer.extend_select, *layer.ignore, *layer.rules]
        defined.require_rules(named, registry, layer.where)
        selected = self.selected if layer.select is None else frozenset(layer.select)
        tables = {name: (*self.rule_tables.get(name, ()), table) for name, table in layer.rules.items()}
        selected = selected.union(layer.extend_select, new).difference(layer.ignore)
        return defined._replace(
            selected=selected,
            passed_over=(self.passed_over | self.selected).difference(selected, layer.ignore),
            rule_tables={**self.rule_tables, **tables},
            words=self.words + layer.words,
            lexicons=layer.lexicons or self.lexicons,
            spoken=self.spoken.under(layer.spoken),
            tags=self.tags + layer.tags,
            brackets=self.brackets.under(layer.brackets),
        )

    def make_markup(self, registry: Registry) -> Markup:
        base = registry.markups.get(self.markup)()
        if self.brackets.asides:
            base = BracketReader(base, self.brackets, Lexicon().covers)
        base = StrangerSpotter(base, cache(partial(self._strangers, registry)), self.misreads)
        if not self.tags:
            return base
        # What the rules' settings list as allowed is the base markup's own, and no slip in a declared tag.
        tables = [table for tables in self.rule_tables.values() for table in tables]
        keys = ("tags", "extend-tags", "names", "extend-names")
        listed = {tag for table in tables for key in keys for tag in _peek(table, key)}
        return DeclaredMarkup(base, self.tags, listed, Lexicon(words=self.words).covers)

    def _strangers(self, registry: Registry) -> list[Stranger]:
        others = (name for name in registry.definitions if name not in self.ancestry)
        signs = {name: _signs(Table.read(registry.definitions.get(name))) for name in others}
        return [Stranger(name, pattern) for name, pattern in signs.items() if pattern]

    def require_rules(self, names: Iterable[str], registry: Registry, where: str) -> None:
        for name in names:
            if name not in registry.rules and name not in self.templates:
                raise unknown_name("rule", name, [*registry.rules, *self.templates], where)


def _signs(table: Table) -> re.Pattern[str] | None:
    try:
        return re.compile("|".join(signs)) if (signs := table.strings("signs")) else None
    except re.error as error:
        raise table.error("signs", f"holds a bad regular expression: {error}") from None


def _peek(table: Table, key: str) -> list[str]:
    """A list of strings in a rule's settings, which it is for the rule to accept or refuse."""
    value = table.values.get(key)
    return list(map(str, value)) if isinstance(value, list) else [value] if isinstance(value, str) else []


def read_definition(path: Path, registry: Registry) -> Definition:
    definition = Definition(path.stem)
    for table in extension_chain(path, registry.definitions):
        table.get("description", "")
        table.strings("signs")
        definition = definition.under(Layer.read(table), registry)._replace(
            markup=table.choice("markup", registry.markups, definition.markup),
            lexicon_names=table.get("lexicon-names", definition.lexicon_names),
            ancestry=(*definition.ancestry, table.path.stem),
            misreads=table.get("misreads", definition.misreads),
        )
        table.finish()
    if not definition.markup:
        raise ConfigError(f"{path}: say which convention this one `extends`, or name its `markup`")
    return definition
