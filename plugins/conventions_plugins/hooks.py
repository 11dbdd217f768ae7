"""Everything built in, registered through the same hooks as anyone's plugin."""

from pathlib import Path

from conventions.hookspecs import Lazy, hookimpl, modules_of
from conventions_plugins.defaults import DEFAULTS

_HERE = Path(__file__).parent


@hookimpl
def conventions_rules() -> list[Lazy]:
    return modules_of("conventions_plugins.rules")


@hookimpl
def conventions_templates() -> list[Lazy]:
    return modules_of("conventions_plugins.templates")


@hookimpl
def conventions_formats() -> list[Lazy]:
    return modules_of("conventions_plugins.formats")


@hookimpl
def conventions_markups() -> list[Lazy]:
    return modules_of("conventions_plugins.markups")


@hookimpl
def conventions_translators() -> list[Lazy]:
    return modules_of("conventions_plugins.translators")


@hookimpl
def conventions_reporters() -> list[Lazy]:
    return modules_of("conventions_plugins.reporters")


@hookimpl
def conventions_definitions() -> list[Path]:
    return _toml_files("definitions")


@hookimpl
def conventions_styles() -> list[Path]:
    return _toml_files("styles")


@hookimpl
def conventions_defaults() -> dict[str, str]:
    return DEFAULTS


def _toml_files(folder: str) -> list[Path]:
    return [path for path in (_HERE / folder).iterdir() if path.suffix == ".toml"]
