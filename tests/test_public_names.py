"""What `import conventions` offers is documented, typed, and loaded only when it is used."""

import inspect
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

import conventions

NAMES = [name for name in conventions.__all__ if name != "__version__"]


@pytest.mark.parametrize("name", NAMES)
def test_the_docstring_says_what_goes_in_what_comes_out_and_what_is_raised(name):
    member = getattr(conventions, name)
    docstring = member.__doc__ or ""
    if inspect.isclass(member):
        # A named tuple or a dataclass makes up one from its signature.
        assert docstring and not docstring.startswith(f"{name}(")
        return
    parameters = inspect.signature(member).parameters.keys() - {"options"}
    assert parameters <= set(re.findall(r"\w+", docstring))
    assert re.search(r"(?i)\b(returns?|yields)\b", docstring)
    assert re.search(r"(?is)\braises\b.*`\w+`", docstring)


@pytest.mark.parametrize("name", NAMES)
def test_the_manual_names_it(name):
    pages = (Path(__file__).parents[1] / "docs").glob("*.md")
    assert any(re.search(rf"[`.]{name}\b", page.read_text(encoding="utf-8")) for page in pages)


def test_importing_the_package_loads_none_of_its_modules():
    script = "import sys, conventions; print([name for name in sys.modules if 'conventions.' in name])"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "[]\n"


def test_no_two_classes_share_a_name():
    root = Path(__file__).parents[1]
    files = [*root.glob("conventions/**/*.py"), *root.glob("plugins/**/*.py")]
    texts = (file.read_text(encoding="utf-8") for file in files)
    names = Counter(name for text in texts for name in re.findall(r"(?m)^class _?(\w+)[(:]", text))
    assert names["Finding"] == 1 and [name for name in names if names[name] > 1] == []
