"""Adding a word to a project's configuration, keeping the file's comments and layout."""

from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from conventions.io.decoding import load_source
from conventions.model.source import Edit, Source
from conventions.support.errors import ConfigError
from conventions.support.writing import write_bytes


def add_word(config: Path, word: str) -> None:
    """The file is made if there is none."""
    source = load_source(config) if config.exists() else Source(config, "")
    try:
        document = tomlkit.parse(source.text.replace("\r\n", "\n"))
        settings: Any = document
        if config.name == "pyproject.toml":
            settings = settings["tool"]["conventions"]
    except TOMLKitError as error:
        raise ConfigError(f"{config}: `{word}` was not added: {error}") from None
    if "words" not in settings:
        settings["words"] = tomlkit.array().multiline(True)
    elif isinstance(settings["words"], str):
        settings["words"] = [settings["words"]]
    if word not in settings["words"]:
        settings["words"].append(word)
        text = tomlkit.dumps(document).replace("\n", source.line_end)
        write_bytes(config, source.edited([Edit(0, len(source.text), text)]).encode())
