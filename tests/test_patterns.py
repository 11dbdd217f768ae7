import time
from types import SimpleNamespace

import pytest

import conventions
from conventions.support.patterns import compiled, matches_within, within
from conventions_plugins.templates import pattern as template


def test_time_spent_waiting_is_no_time_out():
    timeouts = []

    def search(timeout):
        timeouts.append(timeout)
        if len(timeouts) < 4:
            time.sleep(timeout)
            raise TimeoutError
        return "found"

    assert within(0.05, search) == "found"


def test_a_pattern_that_runs_away_times_out():
    with pytest.raises(TimeoutError):
        matches_within(0.05, compiled("^(a|aa)+$"), "a" * 200 + "!")


def interrupted_once(pattern, flags=0):
    """A pattern whose first search is held up by other work, as it is by a garbage collection."""
    real, pauses = compiled(pattern, flags), [0.2]

    def finditer(text, timeout):
        matches = real.finditer(text, timeout=timeout)
        until = time.thread_time() + (pauses.pop() if pauses else 0)
        while time.thread_time() < until:
            pass
        return matches

    return SimpleNamespace(finditer=finditer)


def test_one_spell_of_other_work_is_no_time_out():
    assert [match[0] for match in matches_within(0.1, interrupted_once("s."), "and so")] == ["so"]


def test_other_work_does_not_use_up_a_rules_time(monkeypatch, tmp_path):
    monkeypatch.setattr(template, "compiled", interrupted_once)
    house = tmp_path / "house.toml"
    house.write_text("extends = 'written'\n[rules.so]\ntemplate = 'pattern'\npattern = 's.'\ntimeout = 0.1")
    findings = conventions.check_text("and so\nso then", convention=house, select=["so"])
    assert [(finding.line, finding.column) for finding in findings] == [(1, 5), (2, 1)]
