"""A convention, as its TOML file and those it extends define it. A configuration is one more layer."""

from collections.abc import Iterable
from functools import cache, partial
from pathlib import Path

from conventions.extension.convention import Definition, Spoken
from conventions.extension.registry import Registry
from conventions.io.toml_table import TomlTable
from conventions.markup.brackets import BracketReader
from conventions.markup.declared import Role
from conventions.markup.letters import GlottalStops, OwnLetters
from conventions.markup.lexicon import Lexicon
from conventions.markup.strangers import StrangerSpotter
from conventions.model.markup import Markup
from conventions.settings.files import extension_chain
from conventions.settings.language import read_language
from conventions.settings.signs import check_signs, read_strangers
from conventions.settings.tags import read_brackets, read_tags
from conventions.support.errors import ConfigError, unknown_name


class Layer:
    """The keys that a convention file, a configuration and the command's flags share."""

    def __init__(self, table: TomlTable, where: str | None = None) -> None:
        self.where = table.where if where is None else where
        self.select = table.strings("select") if "select" in table else None
        self.extend_select = table.strings("extend-select")
        self.ignore = table.strings("ignore")
        rules = table.table("rules")
        self.rules = {name: rules.table(name) for name in rules}
        self.language = read_language(table)
        self.keeps_case = table.get("keep-case", False) if "keep-case" in table else None
        self.words = table.strings("words")
        self.lexicons = table.paths("lexicon")
        self.spoken = Spoken.read(table.table("spoken"))
        self.tags = read_tags(table.table("tags"))
        self.brackets = read_brackets(table.table("brackets"))


def with_layer(definition: Definition, layer: Layer, registry: Registry) -> Definition:
    """A definition with a more particular layer over it."""
    new = {name: table.get("template", "") for name, table in layer.rules.items() if "template" in table}
    for name, template in new.items():
        if template not in registry.templates:
            raise unknown_name("template", template, registry.templates, layer.rules[name].where)
        if name in registry.rules:
            raise ConfigError(f"{layer.where}: `{name}` is already a rule; give yours another name")
    defined = definition._replace(templates={**definition.templates, **new})
    named = [*(layer.select or ()), *layer.extend_select, *layer.ignore, *layer.rules]
    require_rules(defined, named, registry, layer.where)
    selected = definition.selected if layer.select is None else frozenset(layer.select)
    tables = {name: (*definition.rule_tables.get(name, ()), table) for name, table in layer.rules.items()}
    selected = selected.union(layer.extend_select, new).difference(layer.ignore)
    return defined._replace(
        selected=selected,
        passed_over=(definition.passed_over | definition.selected).difference(selected, layer.ignore),
        rule_tables={**definition.rule_tables, **tables},
        language=layer.language or definition.language,
        keeps_case=definition.keeps_case if layer.keeps_case is None else layer.keeps_case,
        words=definition.words + layer.words,
        lexicons=layer.lexicons or definition.lexicons,
        spoken=definition.spoken.under(layer.spoken),
        tags=definition.tags + layer.tags,
        brackets=definition.brackets.under(layer.brackets),
    )


def make_markup(definition: Definition, registry: Registry) -> Markup:
    """The convention's grammar, under each layer that its files add."""
    markup = grammar = registry.markups.get(definition.markup)()
    if definition.brackets.asides:
        markup = BracketReader(markup, definition.brackets, Lexicon().covers)
    strangers, is_word = (
        cache(partial(read_strangers, definition, registry)),
        Lexicon(words=definition.words).covers,
    )
    markup = StrangerSpotter(markup, strangers, definition.misreads, definition.words, is_word)
    letters = "".join(tag.text for tag in definition.tags if tag.role is Role.LETTER)
    if definition.language.partition("-")[0].lower() in GlottalStops.languages:
        markup = GlottalStops(markup)
    if letters:
        markup = OwnLetters(markup, letters)
    if tags := [tag for tag in definition.tags if not (len(tag.text) == 1 and tag.text in letters)]:
        # What the rules' settings list as allowed is the base markup's own, and no slip in a declared tag.
        tables = [table for tables in definition.rule_tables.values() for table in tables]
        keys = ("tags", "extend-tags", "names", "extend-names")
        from conventions.markup.tagged import TaggedMarkup

        listed = {tag for table in tables for key in keys for tag in _peek(table, key)}
        markup = TaggedMarkup(markup, tags, listed, is_word)
    markup.has_span_rules, markup.letters = grammar.has_span_rules, grammar.letters + letters
    markup.fragments_match_words = grammar.fragments_match_words
    return markup


def require_rules(definition: Definition, names: Iterable[str], registry: Registry, where: str) -> None:
    for name in names:
        if name not in registry.rules and name not in definition.templates:
            raise unknown_name("rule", name, [*registry.rules, *definition.templates], where)


def _peek(table: TomlTable, key: str) -> list[str]:
    """A list of strings in a rule's settings, which it is for the rule to accept or refuse."""
    value = table.values.get(key)
    return list(map(str, value)) if isinstance(value, list) else [value] if isinstance(value, str) else []


def read_definition(path: Path, registry: Registry) -> Definition:
    definition = Definition(path.stem)
    for table in extension_chain(path, registry.definitions):
        table.get("description", "")
        check_signs(table)
        definition = with_layer(definition, Layer(table), registry)._replace(
            markup=table.choice("markup", registry.markups, definition.markup),
            lexicon_names=table.get("lexicon-names", definition.lexicon_names),
            ancestry=(*definition.ancestry, table.path.stem),
            misreads=table.get("misreads", definition.misreads),
        )
        table.finish()
    if not definition.markup:
        raise ConfigError(f"{path}: say which convention this one `extends`, or name its `markup`")
    return definition
