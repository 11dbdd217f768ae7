"""The configuration, convention and lexicon that hold in each folder."""

import os
from collections.abc import Callable, Mapping
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from conventions.extension.convention import Convention, Definition
from conventions.extension.registry import Registry
from conventions.io.toml_table import TomlTable
from conventions.markup.declared import Role, Tag
from conventions.markup.lexicon import Lexicon
from conventions.model.markup import FormTable
from conventions.settings.config import FILE_NAME, Config
from conventions.settings.definition import Layer, make_markup, read_definition, require_rules, with_layer
from conventions.settings.files import locate
from conventions.settings.language import language_tag
from conventions.settings.options import Options, PathName, as_paths
from conventions.support.errors import ConfigError

_FOLDERS_REMEMBERED = 4096


class Outside(NamedTuple):
    """Files from elsewhere, which a project's settings for its own transcripts do not describe."""

    format_flag: str
    is_recogniser: bool
    usual_format: str | None
    """For a file whose name gives none."""
    usual_convention: PathName | None
    """That of the project's own transcripts."""


class FolderSettings:
    """Remembers what it has read, so that the files of one convention share its parsed tokens."""

    def __init__(
        self,
        options: Options,
        registry: Registry,
        outside: Outside | None,
        require_layout: Callable[[str, str, str], None],
    ) -> None:
        """`require_layout` takes a layout, the format beside it, and where they were given."""
        self._options, self._registry, self._defaults = options, registry, registry.defaults
        self._outside, self._require_layout = outside, require_layout
        self.config_in = lru_cache(_FOLDERS_REMEMBERED)(self._config_in)
        self.convention_in = lru_cache(_FOLDERS_REMEMBERED)(self._convention_in)
        self._configs: dict[str, Config] = {}
        self._definition = cache(self._read_definition)
        self._convention = cache(self._make_convention)
        self._file_above = lru_cache(_FOLDERS_REMEMBERED)(self._find_file_above)

    def _config_in(self, folder: str) -> Config:
        folder = os.path.abspath(folder)
        # Each is read once and kept, since files that share a configuration share its parsed tokens.
        config = self._configs.get(folder) or self._own_config(folder)
        if config and config.layout:
            self._require_layout(config.layout, config.format, f"{config.path}: the layout")
        if config and self._outside:
            if self._outside.is_recogniser:
                # A recogniser's `[laughter]` is no slip in the project's `<laugh>`. A transcriber's is.
                config.layer.tags = self._letters(config, self._outside.usual_convention)
            config.format, config.convention, config.exclude = "", None, ()
        return self._configs.setdefault(folder, config) if config else self.config_in(os.path.dirname(folder))

    def _letters(self, config: Config, convention: PathName | None) -> tuple[Tag, ...]:
        """The letters of the project's language, which are a recogniser's too."""
        path = locate(os.fspath(convention), self._registry.definitions) if convention else config.convention
        inherited = read_definition(path, self._registry).tags if path else ()
        return tuple(tag for tag in inherited + config.layer.tags if tag.role is Role.LETTER)

    def _own_config(self, folder: str) -> Config | None:
        is_root = os.path.dirname(folder) == folder
        if "config" in self._options:
            return Config.read(Path(self._options["config"]), self._registry) if is_root else None
        if (config := Config.in_folder(folder, self._registry)) or not is_root:
            return config
        return Config(TomlTable({}, Path(FILE_NAME)), self._registry, exists=False)

    def _convention_in(self, folder: PathName = ".", implied: str = "") -> Convention:
        """The convention for a file in this folder whose format implies `implied`; else that of strings."""
        implied = implied or self._defaults["string convention"]
        folder = os.path.abspath(folder)
        config = self.config_in(folder)
        definition = self._definition(config, implied)
        lexicons = definition.lexicons
        if not lexicons:
            nearby = (self._file_above(folder, name) for name in definition.lexicon_names)
            lexicons = tuple(filter(None, nearby))
        return self._convention(config, implied, lexicons)

    def _read_definition(self, config: Config, implied: str) -> Definition:
        options, registry = self._options, self._registry
        if "convention" in options:
            path = locate(os.fspath(options["convention"]), registry.definitions)
        else:
            path = config.convention or registry.definitions.get(implied)
        definition = with_layer(read_definition(path, registry), config.layer, registry)
        definition = with_layer(definition, _layer_of(options, self._defaults), registry)
        for names in config.per_file_ignores.values():
            require_rules(definition, names, registry, str(config.path))
        for lexicon in definition.lexicons:
            if not lexicon.exists():
                raise ConfigError(f"{lexicon}: there is no such lexicon")
        definition = definition._replace(is_recognised=bool(self._outside and self._outside.is_recogniser))
        if definition.is_recognised and definition.brackets.hold == "either":
            # What a recogniser prints cannot be corrected, so what may be speech is scored as speech.
            return definition._replace(brackets=definition.brackets._replace(hold="speech"))
        return definition

    def _make_convention(self, config: Config, implied: str, lexicons: tuple[Path, ...]) -> Convention:
        definition = self._definition(config, implied)
        placeholders = self._defaults["untranscribed mark"], self._defaults["uncut mark"]
        forms = FormTable(make_markup(definition, self._registry), placeholders)
        return Convention(definition, forms, Lexicon(lexicons, definition.words))

    def _find_file_above(self, folder: str, name: str) -> Path | None:
        path, parent = os.path.join(folder, name), os.path.dirname(folder)
        if os.access(path, os.F_OK):
            return Path(path)
        return self._file_above(parent, name) if parent != folder else None


def _layer_of(options: Mapping[str, Any], defaults: Mapping[str, str]) -> Layer:
    lists = options.keys() & {"select", "extend_select", "ignore"}
    keys: dict[str, Any] = {key.replace("_", "-"): list(options[key]) for key in lists}
    if options.get("listen"):
        keys["extend-select"] = [*keys.get("extend-select", ()), *defaults["listening rules"].split()]
    keys["lexicon"] = [os.fspath(each) for each in as_paths(options.get("lexicon", ()))]
    if "language" in options:
        keys["language"] = language_tag(options["language"], "the language")
    keys["brackets"] = {"hold": options["brackets"]} if options.get("brackets") else {}
    return Layer(TomlTable(keys, Path()), where="")
