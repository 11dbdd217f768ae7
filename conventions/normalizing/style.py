"""A style is a TOML file that says how each kind of form is written."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from conventions.extension.registry import Registry
from conventions.normalizing.numbers import languages
from conventions.settings.files import extension_chain
from conventions.support.errors import ConfigError

_CHOICES = {
    "case": ("upper", "lower", "keep"),
    "fragments": ("keep", "optional", "drop", "complete"),
    "mispronunciations": ("intended", "spoken"),
    "events": ("drop", "keep"),
    "hyphens": ("keep", "split"),
}


class Style(NamedTuple):
    """docs/styles.md describes each field."""

    name: str
    description: str = ""
    verbatim: bool = False
    case: str = "upper"
    fragments: str = "keep"
    fragment_hyphens: bool = False
    mispronunciations: str = "intended"
    events: str = "drop"
    unintelligible: str = ""
    hyphens: str = "keep"
    apostrophe: str = "'"
    spell_out: bool = True
    language: str = "en"
    replace: Mapping[str, str] = {}

    @property
    def marks_references(self) -> bool:
        """Whether a reference comes out differently from a hypothesis, by having optional words."""
        return self.fragments == "optional" or any("(" in words for words in self.replace.values())


def read_style(path: Path, registry: Registry) -> Style:
    values: dict[str, Any] = dict(Style._field_defaults)
    for table in extension_chain(path, registry.styles):
        inherited = values["replace"]
        for field, value in values.items():
            key = field.replace("_", "-")
            values[field] = (
                table.choice(key, _CHOICES[key], value) if key in _CHOICES else table.get(key, value)
            )
        values["replace"] = inherited | {word.lower(): new for word, new in values["replace"].items()}
        for phrase in filter(lambda word: len(word.split()) != 1, values["replace"]):
            raise ConfigError(f"{path}: [replace] takes single words, not `{phrase}`; use --glm for phrases")
        if values["language"] != "en":
            table.choice("language", languages(), "")
        table.finish()
    return Style(path.stem, **values)
