"""Everything built in, registered through the same hooks as anyone's plugin."""

from pathlib import Path

from conventions.hookspecs import hookimpl, modules_of
from conventions_plugins.defaults import DEFAULTS

_HERE = Path(__file__).parent

conventions_rules = hookimpl(lambda: modules_of("conventions_plugins.rules"))
conventions_templates = hookimpl(lambda: modules_of("conventions_plugins.templates"))
conventions_formats = hookimpl(lambda: modules_of("conventions_plugins.formats"))
conventions_markups = hookimpl(lambda: modules_of("conventions_plugins.markups"))
conventions_translators = hookimpl(lambda: modules_of("conventions_plugins.translators"))
conventions_reporters = hookimpl(lambda: modules_of("conventions_plugins.reporters"))
conventions_definitions = hookimpl(lambda: _HERE.glob("definitions/*.toml"))
conventions_styles = hookimpl(lambda: _HERE.glob("styles/*.toml"))
conventions_defaults = hookimpl(lambda: DEFAULTS)
