import pytest

from conventions.extension.registry import installed
from conventions.testing import run_examples


@pytest.mark.parametrize("name", list(installed().rules))
def test_the_examples_on_a_rules_page_are_true(name, tmp_path):
    run_examples(installed().rules.get(name), tmp_path)
