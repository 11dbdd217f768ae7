"""Write rule-pages.md from the rules' docstrings: python docs/write_rule_pages.py"""

from pathlib import Path

import conventions
from conventions.checking.pages import example_convention
from conventions.extension.registry import installed

OPENING = """# Rule pages

What `conventions explain` prints for each rule, with the settings of the convention that its examples are in.
`docs/write_rule_pages.py` writes this file. [Rules](rules.md) maps the guidelines to them.
"""


def pages() -> str:
    rules = installed().rules
    explained = (conventions.explain(name, convention=example_convention(rules.get(name))) for name in rules)
    return "\n".join([OPENING, *(page.markdown() for page in explained)])


if __name__ == "__main__":
    Path(__file__).with_name("rule-pages.md").write_text(pages(), encoding="utf-8")
