import os
import re
import shutil
import subprocess
import sysconfig
from pathlib import Path

import pytest
import yaml

ROOT = Path(__file__).parents[2]
PACKAGED = ["conventions", "plugins", "grammars", "pyproject.toml", "README.md", ".pre-commit-hooks.yaml"]


def test_the_hooks_take_transcripts_and_nothing_else():
    transcripts = [
        "a/sw2001A-ms98-a-trans.text",
        "sw2001A-ms98-a-word.text",
        "a.TextGrid",
        "a.eaf",
        "a.stm.gz",
        "2001Atrans.text",
        "data/train/text",
    ]
    others = [
        "README.txt",
        "sw-ms98-dict.text",
        "password.text",
        "a.csv",
        "a.trn.py",
        "context",
        "conventions.toml",
    ]
    for hook in yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text()):
        assert [name for name in transcripts + others if re.search(hook["files"], name)] == transcripts


@pytest.fixture
def git(program, tmp_path_factory):
    """pip builds and installs this project, but borrows its dependencies instead of fetching them."""
    home = tmp_path_factory.mktemp("home")
    (home / "borrowed").mkdir()
    for each in Path(sysconfig.get_path("purelib")).iterdir():
        if "conventions" not in each.name:
            (home / "borrowed" / each.name).symlink_to(each)
    environment = {key: value for key, value in os.environ.items() if not key.startswith("GIT_")} | {
        "PRE_COMMIT_HOME": str(home / "cache"),
        "PYTHONPATH": str(home / "borrowed"),
        "PIP_NO_DEPS": "1",
        "PIP_NO_BUILD_ISOLATION": "0",
        "GIT_CONFIG_GLOBAL": str(home / "gitconfig"),
    }
    (home / "gitconfig").write_text("[user]\nname = test\nemail = test@example.invalid\n")

    def run(folder, *arguments, name="git"):
        output = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        return subprocess.run([program(name), *arguments], cwd=folder, env=environment, **output)

    return run


def test_pre_commit_refuses_a_bad_commit_fixes_it_and_passes_a_good_one(
    git, snippet, side, word_file, tmp_path, tmp_path_factory
):
    def commit(folder=tmp_path):
        git(folder, "add", "-A")
        return git(folder, "commit", "-m", "Transcribe")

    project = tmp_path_factory.mktemp("project")
    for name in PACKAGED:
        if (ROOT / name).is_dir():
            shutil.copytree(ROOT / name, project / name, ignore=shutil.ignore_patterns("__pycache__"))
        else:
            shutil.copy(ROOT / name, project)
    git(project, "init")
    commit(project)
    revision = git(project, "rev-parse", "HEAD").stdout.strip()
    config = (
        snippet("releases.md", "pre-commit").replace("REPOSITORY", str(project)).replace("REVISION", revision)
    )

    git(tmp_path, "init")
    (tmp_path / ".pre-commit-config.yaml").write_text(config)
    git(tmp_path, "install", name="pre-commit")
    (tmp_path / "README.txt").write_text("Alright, this is no transcript.\n")
    (tmp_path / "words.txt").write_text("the\nzorblat\nwas\nall\nright\n")
    (tmp_path / "conventions.toml").write_text('lexicon = "words.txt"\n')
    transcript = side("the zorblat was alright")
    words = word_file(transcript)
    refused = commit()
    assert refused.returncode == 1 and "1 finding in 1 file" in refused.stdout, refused.stdout

    (tmp_path / ".pre-commit-config.yaml").write_text(config.replace("conventions-check", "conventions-fix"))
    assert "files were modified" in commit().stdout
    assert "all right" in transcript.read_text() and words.read_text().endswith(" right\n")
    assert commit().returncode == 0

    words.write_text(words.read_text().replace("zorblat", "the"))
    refused = commit()
    assert refused.returncode == 1 and "word-alignment" in refused.stdout
