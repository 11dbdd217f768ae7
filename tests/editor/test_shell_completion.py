import subprocess

import pytest


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("che", "check"),
        ("check --write-b", "--write-baseline"),
        ("check --select long-u", "long-utterance"),
        ("check --output-format sa", "sarif"),
        ("normalize --style hu", "hub5"),
        ("check sw", "sw1001A-ms98-a-trans.text"),
    ],
)
def test_bash_completes(cli, program, side, tmp_path, line, expected):
    side("yes")
    ask = f"""COMP_WORDS=(conventions {line}); COMP_CWORD={len(line.split())}
        $(complete -p conventions | sed 's/.*-F \\([^ ]*\\).*/\\1/'); echo "${{COMPREPLY[@]}}" """
    script = cli("completion", "bash").stdout + ask
    result = subprocess.run([program("bash"), "-c", script], capture_output=True, text=True, cwd=tmp_path)
    assert result.stdout.split() == [expected]


def test_fish_completes(cli, program):
    script = cli("completion", "fish").stdout + "complete -C 'conventions check --select long-u'"
    result = subprocess.run([program("fish"), "--no-config"], input=script, capture_output=True, text=True)
    assert result.stdout.split()[0] == "long-utterance"


def test_zsh_reads_its_script(cli, program):
    subprocess.run([program("zsh"), "-n"], input=cli("completion", "zsh").stdout, text=True, check=True)
