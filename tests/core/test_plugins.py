from types import SimpleNamespace

import pytest

from conventions.api import FormRule, hookimpl
from conventions.checking.checker import Checker
from conventions.errors import PluginError
from conventions.hookspecs import Lazy
from conventions.registry import Registry, installed_plugins
from conventions.settings.workspace import Workspace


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
