"""What only Windows can show. `.ci/windows` runs these, with the core tests."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import threading
from pathlib import Path

import pytest

import conventions
from conventions.support import parallel

pytestmark = pytest.mark.skipif(sys.platform != "win32", reason="this is not Windows")
EXAMPLES = Path(__file__).parents[1] / "examples"
COMMAND = [sys.executable, "-m", "conventions"]


@pytest.fixture
def elsewhere(tmp_path):
    """A folder on another drive than the working folder's, with a call and a TextGrid."""
    if not (parent := os.environ.get("CONVENTIONS_TEST_OTHER_DRIVE")):
        pytest.skip("CONVENTIONS_TEST_OTHER_DRIVE does not name a folder on another drive")
    with tempfile.TemporaryDirectory(dir=parent) as name:
        assert Path(name).drive != tmp_path.drive
        shutil.copytree(EXAMPLES / "call", Path(name, "call"))
        shutil.copy(EXAMPLES / "formats/visit.TextGrid", name)
        yield Path(name)


def test_a_baseline_on_another_drive(cli, elsewhere):
    assert cli("check", elsewhere / "call", "--write-baseline", "accepted.json").returncode == 0
    for spelling in (elsewhere / "call", str(elsewhere / "call").replace("\\", "/")):
        result = cli("check", spelling, "--baseline", "accepted.json")
        assert (result.returncode, result.stderr) == (0, "")
        assert "accepts 4" in result.stdout


def test_a_page_of_two_drives(cli, elsewhere, side, tmp_path):
    here = side("it was alright", name="sw2001A")
    result = cli("report", elsewhere / "call", here, "-o", "page.html")
    assert result.returncode == 0, result.stderr
    page = (tmp_path / "page.html").read_text("utf-8")
    assert "sw1001A" in page and "sw2001A" in page


def test_a_page_whose_baseline_is_on_another_drive(cli, elsewhere, side, tmp_path):
    here, baseline = side("it was alright", name="sw2001A"), elsewhere / "accepted.json"
    result = cli("report", here, "--baseline", baseline, "-o", "page.html")
    assert result.returncode == 0, result.stderr
    page = (tmp_path / "page.html").read_text("utf-8")
    assert "accepted.json" in page and elsewhere.name not in page


def test_exclude_reaches_another_drive(cli, elsewhere, tmp_path):
    (tmp_path / "conventions.toml").write_text('exclude = ["*A-ms98-*"]\n')
    result = cli("check", elsewhere / "call", "--config", "conventions.toml")
    assert (result.returncode, result.stderr) == (0, "")
    assert "1 file" in result.stdout


def test_review_copies_of_two_drives_stay_apart(cli, elsewhere, tmp_path):
    here = Path(shutil.copy(elsewhere / "visit.TextGrid", tmp_path))
    cli("check", here, elsewhere / here.name, "--convention", "isip", "--review-dir", "review")
    copies = {each.parent.name for each in (tmp_path / "review").glob("*/visit.TextGrid")}
    assert copies == {here.drive[0].lower(), elsewhere.drive[0].lower()}


@pytest.mark.parametrize("output", ["sarif", "github", "json"])
def test_output_for_programs_names_another_drive(cli, elsewhere, output):
    result = cli("check", elsewhere / "call", "--output-format", output)
    assert result.returncode == 1
    assert elsewhere.name in result.stdout


def test_wildcards_are_expanded(cli, side, tmp_path):
    folder = tmp_path / "[2024] calls"
    folder.mkdir()
    for name in ("sw1001A", "sw1002A", "sw2001A"):
        shutil.move(side("it was alright", name=name), folder)
    found = json.loads(cli("check", r"[2024] calls\sw100?A*.text", "--output-format", "json").stdout)
    assert len(found) == 2
    assert "*.stm: no file or folder matches" in cli("check", "*.stm").stderr
    assert "backslash before a closing quote" in cli("check", 'calls"').stderr
    assert "fits 3" in cli("score", r"*\*.text", folder).stderr


@pytest.mark.parametrize("errors", [subprocess.PIPE, subprocess.STDOUT])
def test_a_filter_tells_two_pipes_from_one(errors):
    command = [*COMMAND, "check", "-", "--fix", "--convention", "isip", "--format", "trn"]
    result = subprocess.run(command, input=b"alright 42 (u-1)\r\n", stdout=subprocess.PIPE, stderr=errors)
    assert result.stdout == b"all right 42 (u-1)\r\n"
    assert errors == subprocess.STDOUT or b"numeral" in result.stderr


def test_a_file_that_another_program_has_open(cli, side, tmp_path):
    path = side("it was alright")
    with path.open() as held:
        result = cli("check", path, "--fix")
        assert result.returncode == 2
        assert f"{path.name}: not written: another program has it open" in result.stderr
        assert "alright" in held.read()
    assert list(tmp_path.iterdir()) == [path]


def test_a_file_that_is_open_for_a_moment(side, monkeypatch):
    path, replace = side("it was alright"), os.replace
    held = path.open()

    def replace_then_close(*paths):
        threading.Timer(0, held.close).start()
        replace(*paths)

    monkeypatch.setattr(os, "replace", replace_then_close)
    assert conventions.fix(path) == []
    assert "all right" in path.read_text()


def test_a_folder_with_one_open_file_is_left_whole(cli, side, tmp_path):
    paths = [side("one", name=name) for name in ("sw1001A", "sw1002A")]
    cli("convert", *paths, "--to", "textgrid", "-o", "grids/")
    before = {each: each.read_bytes() for each in (tmp_path / "grids").iterdir()}
    paths = [side("two", name=name) for name in ("sw1001A", "sw1002A")]
    with max(before).open():
        assert cli("convert", *paths, "--to", "textgrid", "-o", "grids/").returncode == 2
    assert {each: each.read_bytes() for each in (tmp_path / "grids").iterdir()} == before


def test_more_jobs_than_windows_can_wait_for():
    from concurrent.futures import ProcessPoolExecutor

    # Processes start only when work comes, so this starts none.
    ProcessPoolExecutor(parallel._processes(items=1000, jobs=200)).shutdown()
    with pytest.raises(ValueError, match="61"):
        ProcessPoolExecutor(200)


def test_a_recording_named_like_a_device_is_not_lost(cli, tmp_path):
    (tmp_path / "a.stm").write_text("nul 1 ann 0 2 we left\nmain 1 ann 0 2 we came\n")
    result = cli("convert", "a.stm", "--to", "srt", "-o", "out/")
    assert (result.returncode, "for a device" in result.stderr) == (1, True)


def test_exclude_takes_backslashes(cli, side, tmp_path):
    (tmp_path / "drafts").mkdir()
    shutil.move(side("it was alright", name="sw1001A"), tmp_path / "drafts")
    side("it was fine", name="sw1002A")
    assert cli("check", ".", "--exclude", ".\\drafts\\").returncode == 0


def test_output_to_nul(cli, side):
    assert cli("normalize", side("hello"), "-o", "NUL").returncode == 0
