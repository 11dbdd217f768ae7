import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from conventions.api import FormRule, hookimpl
from conventions.checking.checker import Checker
from conventions.extension.hooks import Lazy
from conventions.extension.registry import Registry, installed_plugins
from conventions.settings.workspace import Workspace
from conventions.support.errors import PluginError


def with_plugin(**hooks):
    plugin = SimpleNamespace(**{name: hookimpl(function) for name, function in hooks.items()})
    return Registry(installed_plugins() | {"stranger": plugin})


class Crashing(FormRule):
    name = "crashing"

    def check(self, form):
        return 1 / 0


def test_two_plugins_cannot_claim_one_name():
    with pytest.raises(PluginError, match="`builtin` and `stranger` both provide the rule `gap`"):
        with_plugin(conventions_rules=lambda: [Lazy("gap", "elsewhere")])


@pytest.mark.parametrize(
    "hooks",
    [{"conventions_rules": lambda: 1 / 0}, {"conventions_rulez": list}, {"conventions_rules": lambda: [3]}],
)
def test_a_broken_plugin_is_named(hooks):
    hooks = {name: (lambda function=function: function()) for name, function in hooks.items()}
    with pytest.raises(PluginError, match="`stranger` is broken"):
        with_plugin(**hooks)


def test_a_rule_that_crashes_is_named():
    checker = Checker(Workspace({"select": ["crashing"]}, with_plugin(conventions_rules=lambda: [Crashing])))
    with pytest.raises(PluginError, match="`crashing` crashed: ZeroDivisionError"):
        checker.check(checker.workspace.open_text("so"))


def test_the_plugin_of_the_first_releases_manual_still_works(cli, install, tmp_path):
    released = Path(__file__).with_name("released_plugin")
    code, convention = ((released / name).read_text() for name in ("house.py.txt", "house.toml"))
    talk = tmp_path / "talk.piped"
    talk.write_bytes(b"ann|it is swordfish\r\n\r\nbob|alright\r\n")
    result = cli("check", ".", "--fix", env=install(code, **{"house.toml": convention}))
    assert result.returncode == 0, result.stderr
    assert talk.read_bytes() == b"ann|it is [noise]\r\n\r\nbob|all right\r\n"


def test_the_public_names_import_without_numpy():
    code = "import sys; from conventions.api import *; print(Track.__name__, 'numpy' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "Track False\n"
