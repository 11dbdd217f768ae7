import json
import os
import re
import shutil
import subprocess
import sysconfig
from pathlib import Path

import pytest
import yaml

from conventions.extension.registry import installed

ROOT = Path(__file__).parents[2]
PACKAGED = ["conventions", "plugins", "grammars", "pyproject.toml", "README.md", ".pre-commit-hooks.yaml"]


def test_the_hooks_take_every_name_that_a_format_has_and_nothing_else():
    formats = map(installed().formats.get, installed().formats)
    globs = [glob for format in formats for glob in (*format.patterns, *format.shared_patterns)]
    transcripts = [f"data/{glob.replace('*', 'sw2001A-')}" for glob in globs]
    transcripts += ["a.TextGrid", "a.stm.gz", "2001Atrans.text", "text", "data/train/segments"]
    others = ["sw-ms98-dict.text", "password.text", "a.trn.py", "context", "conventions.toml"]
    for hook in yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text()):
        assert [name for name in transcripts + others if re.search(hook["files"], name)] == transcripts


def test_a_hook_reads_what_a_search_would(cli, tmp_path):
    transcripts = {
        "talk.txt": "it was alright\n",
        "sheet.csv": "id,text\nu1,it was alright\n",
        "clips.jsonl": '{"id": "u1", "text": "it was alright"}\n',
        "asked-for.utterances": "it was alright\n",
        "train/utt2spk": "u1 ann\n",
    }
    others = {
        "README.txt": "it was alright\n",
        "prices.csv": "item,cost\nalright,2\n",
        "package.json": '{"name": "alright"}\n',
        "names.txt": "alright\n",
        "segments": "u1 r 0 1\n",
    }
    (tmp_path / "train").mkdir()
    for name, text in {**transcripts, **others, "train/text": "u1 it was alright\n"}.items():
        (tmp_path / name).write_text(text)
    (tmp_path / "conventions.toml").write_text('convention = "isip"\nlexicon = "names.txt"\n')
    command = "check", "--only-transcripts", "--select", "preferred-spelling", "--output-format", "json"
    result = cli(*command, *transcripts, *others)
    assert [each["path"] for each in json.loads(result.stdout)] == [*list(transcripts)[:-1], "train/text"]
    assert "README.txt" in result.stderr and "prices.csv" in result.stderr
    result = cli(*command, *others)
    assert result.returncode == 0 and "nothing was checked" in result.stderr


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
    git(tmp_path, "reset", "--hard")

    (tmp_path / ".pre-commit-config.yaml").write_text(config)
    talk = tmp_path / "talk.txt"
    for settings, text, passes, told in [
        ('convention = "isip"', "was alright\n", False, "talk.txt:1:5"),
        ('select = ["overlap"]', "was alright\n", False, "no selected rule can run"),
        ("", "", False, "there is no utterance"),
        ('exclude = ["talk.txt"]', "was alright\n", True, "nothing was checked"),
    ]:
        (tmp_path / "conventions.toml").write_text(settings)
        talk.write_text(text)
        result = commit()
        assert (result.returncode == 0, told in result.stdout) == (passes, True), result.stdout
