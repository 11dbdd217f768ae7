import subprocess
import sys

import pytest

NAME = "sw1001A-ms98-a-trans.text"
LINE = b"sw1001A-ms98-a-0001 0.00 2.00 it was alright"
FIXED = LINE.replace(b"alright", b"all right")


@pytest.fixture
def pipe(tmp_path):
    def run(content, *flags, name=NAME, stderr=subprocess.PIPE):
        command = [
            sys.executable,
            "-m",
            "conventions",
            "check",
            "-",
            "--fix",
            "--stdin-filename",
            name,
            *flags,
        ]
        return subprocess.run(command, input=content, stdout=subprocess.PIPE, stderr=stderr, cwd=tmp_path)

    return run


def test_the_filter_keeps_the_mark_and_line_ends_and_prints_findings_apart(pipe):
    rest = b"\r\nsw1001A-ms98-a-0002 2.00 4.00 we recieved it"
    result = pipe(b"\xef\xbb\xbf" + LINE + rest)
    assert (result.returncode, result.stdout) == (1, b"\xef\xbb\xbf" + FIXED + rest)
    assert b"unknown-word" in result.stderr
    assert pipe(LINE + rest, "--exit-zero").returncode == 0


@pytest.mark.parametrize("stderr", [subprocess.PIPE, subprocess.STDOUT], ids=["apart", "joined"])
@pytest.mark.parametrize(
    ("content", "flags"),
    [(LINE + b"\nhalf a", ()), (LINE + b" caf\xe9", ()), (LINE, ("--select", "nothing")), (LINE, ("other",))],
    ids=["half typed", "not UTF-8", "bad setting", "bad usage"],
)
def test_a_buffer_that_cannot_be_fixed_comes_back_as_it_was(pipe, content, flags, stderr):
    result = pipe(content, *flags, stderr=stderr)
    assert (result.returncode, result.stdout) == (2, content)
    assert result.stderr is None or b"error: " in result.stderr


def test_the_name_brings_the_files_exclusions_and_ignores(pipe, tmp_path):
    (tmp_path / "conventions.toml").write_text(
        'exclude = ["drafts"]\n[per-file-ignores]\n"children/*" = ["preferred-spelling"]\n'
    )
    for folder, expected in (("drafts", LINE), ("children", LINE), ("adults", FIXED)):
        result = pipe(LINE, name=f"{folder}/{NAME}")
        assert (result.returncode, result.stdout) == (0, expected)


def test_the_word_file_is_left_alone_and_said_to_be_stale(pipe, side, word_file):
    path = side("it was alright")
    words = word_file(path)
    before = words.read_bytes()
    assert b"word.text will be stale" in pipe(path.read_bytes()).stderr
    assert words.read_bytes() == before
