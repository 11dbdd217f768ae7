"""The manual's commands and code run, and print what it says they do."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from docs.write_rule_pages import pages

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(console|python)\n(.*?)^```", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)


def matches(shown, printed):
    """`...` stands for anything."""

    def tidy(text):
        return "\n".join(line.rstrip() for line in text.strip().splitlines())

    pieces = [re.escape(piece) for piece in re.split(r"\s*\.\.\.\s*", tidy(shown))]
    return re.fullmatch(".*".join(pieces), tidy(printed), re.DOTALL)


@pytest.mark.parametrize(
    "page", [page for page in PAGES if BLOCK.search(page.read_text())], ids=lambda p: p.name
)
def test_a_pages_examples_run(page, tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])

    def run(*command):
        options = {"cwd": tmp_path, "env": os.environ | {"PATH": path}, "encoding": "utf-8"}
        return subprocess.run(
            command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, check=False, **options
        )

    blocks = BLOCK.findall(page.read_text())
    for command, shown in [
        each for kind, text in blocks if kind == "console" for each in COMMAND.findall(text)
    ]:
        result = run("bash", "-c", command)
        if shown.strip():
            assert matches(shown, result.stdout), f"$ {command}\n{result.stdout}"
        else:
            assert result.returncode in (0, 1), f"$ {command}\n{result.stdout}"
        assert "Traceback" not in result.stdout
    result = run(sys.executable, "-c", "\n".join(text for kind, text in blocks if kind == "python"))
    assert result.returncode == 0, result.stdout


def leads_somewhere(link, page):
    name, _, anchor = link.partition("#")
    target = page.parent / name if name else page
    if not (target.exists() and anchor):
        return target.exists()
    headings = re.findall(r"(?m)^#+ (.*)", re.sub(r"(?s)```.*?```", "", target.read_text()))
    return anchor in (re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_pages_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`.*?`", "", page.read_text(), flags=re.DOTALL)
    links = [link for link in re.findall(r"\]\(([^)]+)\)", prose) if "://" not in link]
    assert [link for link in links if not leads_somewhere(link, page)] == []


def test_the_rule_pages_are_current():
    assert (ROOT / "docs/rule-pages.md").read_text() == pages(), "run: python docs/write_rule_pages.py"
