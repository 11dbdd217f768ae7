"""A long-lived program, such as a training loop, does not grow with its calls."""

import gc

import pytest

import conventions
from conventions.markup.grammar import GrammarMarkup


@pytest.mark.parametrize("job", [conventions.check, conventions.stats])
def test_a_program_that_calls_again_and_again_keeps_no_more_parsers(tmp_path, job):
    (path := tmp_path / "a.stm").write_text("a A ann 0 1 we w[ent]- there\n")

    def alive_after(calls):
        for _ in range(calls):
            job(path, convention="isip")
        gc.collect()
        return sum(issubclass(type(each), GrammarMarkup) for each in gc.get_objects())

    assert alive_after(20) >= alive_after(20)
