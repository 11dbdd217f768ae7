import json

import pytest

import conventions
from conventions.support import limits

SPARE = "conventions-baseline.json"
HOSTILE = "</script><img/src=x/onerror=document.title='run'><!--"


def save(page, folder, button="Save baseline"):
    with page.expect_download() as saving:
        page.get_by_role("button", name=button).click()
    path = folder / saving.value.suggested_filename
    saving.value.save_as(path)
    return json.loads(path.read_text(encoding="utf-8"))["accepted"]


def marked(page):
    return page.locator("#list mark").all_inner_texts()


def test_findings_are_shown_in_context_and_filtered(cli, visit, release):
    result = cli("report", "release", "-o", "page.html")
    assert (result.returncode, result.stderr) == (0, "Wrote page.html: 5 findings in 4 files.\n")
    page = visit()
    assert page.get_by_role("img", name="Histogram").count() == 3
    assert marked(page) == ["alright", "it's own", "any thing", "definately", "should of"]
    assert page.locator(".finding").first.locator(".previous").inner_text().endswith("behind the garage")

    page.get_by_role("radio", name="confused-word").check()
    assert marked(page) == ["it's own", "should of"]
    page.get_by_label("File").fill("SW1003")
    assert marked(page) == ["should of"]
    page.get_by_label("File").clear()
    page.get_by_label("Speaker").fill("sw1002B")
    assert marked(page) == ["it's own"]
    page.get_by_role("radio", name="All rules").check()
    page.get_by_role("searchbox", name="Text").fill("OKRA")
    assert marked(page) == ["alright"]


def test_a_saved_baseline_passes_check_and_is_what_check_would_write(cli, visit, release, tmp_path):
    options = "release", "--extend-select", "short-utterance"
    cli("report", *options, "-o", "page.html")
    page = visit()
    page.get_by_role("button", name="Accept all").click()
    save(page, tmp_path)
    assert cli("check", *options).returncode == 1
    assert cli("check", *options, "--baseline", SPARE).returncode == 0
    cli("check", *options, "--write-baseline", "written.json")
    assert (tmp_path / SPARE).read_text() == (tmp_path / "written.json").read_text()


def test_reviewing_by_keyboard_survives_a_reload(cli, visit, release, tmp_path):
    cli("report", "release", "-o", "page.html")
    page = visit()
    for key in ("j", "Space", "j", "j", "j", "k", "r"):
        page.keyboard.press(key)
    page.keyboard.type('just "two" words/\n')
    page.keyboard.press("j")
    assert page.locator(".finding:focus-within mark").inner_text() == "definately"

    page.reload()
    page.wait_for_selector("#list[aria-busy=false]")
    assert marked(page) == ["it's own", "definately", "should of"]
    saved = [(entry["text"], entry["reason"]) for entry in save(page, tmp_path)]
    assert saved == [("alright", ""), ("any thing", 'just "two" words/')]
    left = json.loads(cli("check", "release", "--baseline", SPARE, "--output-format", "json").stdout)
    assert [finding["text"] for finding in left] == marked(page)


@pytest.mark.parametrize("name", [SPARE, "named.json"])
def test_saving_keeps_an_existing_baselines_entries(cli, visit, release, tmp_path, name):
    cli("check", "release", "--ignore", "unknown-word", "--write-baseline", name)
    stored = json.loads((tmp_path / name).read_text())
    for entry in stored["accepted"]:
        entry.update(reason=f"why {entry['text']}", ticket=7)
    (tmp_path / name).write_text(json.dumps(stored))

    # One entry is of a file, and one of a rule, that this page does not cover.
    naming = [] if name == SPARE else ["--baseline", name]
    side = "release/sw1002B-ms98-a-trans.text"
    cli("report", side, "--ignore", "split-compound", *naming, "-o", "page.html")
    page = visit()
    assert marked(page) == ["definately"]
    page.get_by_role("checkbox").check()
    page.get_by_label("Status").select_option("accepted")
    assert page.locator(".reason").first.input_value() == "why alright"
    page.get_by_role("checkbox").first.uncheck()
    saved = save(page, tmp_path)
    assert [entry for entry in saved if entry["text"] != "definately"] == stored["accepted"][1:]
    assert len(saved) == 4


def test_each_configured_baseline_is_saved_by_itself(cli, visit, release, tmp_path):
    for call in ("sw1002", "sw1003"):
        (release / call).mkdir()
        (release / call / "conventions.toml").write_text('baseline = "accepted.json"')
        (release / call / "accepted.json").write_text('{"version": 1, "accepted": []}')
        for path in release.glob(f"{call}*.text"):
            path.rename(release / call / path.name)
    cli("report", "release", "-o", "page.html")
    page = visit()
    page.get_by_label("Reason for accepting all").fill("as released")
    page.get_by_role("button", name="Accept all").click()
    saved = [save(page, release / call, f"Save release/{call}") for call in ("sw1002", "sw1003")]
    assert [[entry["reason"] for entry in each] for each in saved] == [["as released"] * 4, ["as released"]]
    assert cli("check", "release").returncode == 0


def test_transcript_text_stays_text(cli, visit, side, tmp_path):
    folder = tmp_path / "<img src=x>{{7}}"
    folder.mkdir()
    path = side(f"so {HOSTILE} alright \u202eyes", "[<img>]", "`<img>`")
    path.rename(folder / path.name)
    cli("report", folder.name, "--baseline", "<img>.json", "-o", "page.html")
    page = visit()
    assert page.title() == f"Transcript review: {folder.name}"
    assert (page.locator("img").count(), page.locator("script").count()) == (0, 2)
    assert f"so {HOSTILE} alright <U+202E>yes" in page.locator(".context").first.inner_text()
    page.get_by_role("button", name="Accept all").click()
    with page.expect_download() as saving:
        page.get_by_role("button", name="Save baseline").click()
    saving.value.save_as(tmp_path / "saved.json")
    assert cli("check", folder.name, "--baseline", "saved.json").returncode == 0


def test_a_large_page_is_compressed_and_paged(cli, visit, side, tmp_path):
    side(*[f"it was alright {'then ' * (number % 3)}" for number in range(3020)])
    cli("report", ".", "--select", "preferred-spelling", "-o", "page.html")
    assert (tmp_path / "page.html").stat().st_size < 300_000
    page = visit()
    assert (page.inner_text("#shown"), page.locator(".finding").count()) == ("3,020 findings", 50)
    page.get_by_role("spinbutton").fill("61")
    page.keyboard.press("Enter")
    assert page.locator(".finding").count() == 20
    page.keyboard.press("k")
    assert "sw1001A-ms98-a-3000" in page.inner_text(".finding:focus-within")


def test_a_clean_release_says_so(cli, visit, side):
    cli("report", side("that is all right"), "-o", "page.html")
    assert "No findings" in visit().inner_text("#list")


def test_the_page_is_the_same_for_any_number_of_jobs(cli, release, tmp_path):
    for jobs in (1, 3):
        cli("report", "release", "--jobs", jobs, "-o", f"{jobs}.html")
    assert (tmp_path / "1.html").read_bytes() == (tmp_path / "3.html").read_bytes()


def test_standard_input_is_both_checked_and_counted(cli, tmp_path):
    result = cli("report", "-", "--format", "isip", "-o", "page.html", stdin="a-1 0 2 it was alright\n")
    assert "1 finding in 1 file" in result.stderr
    assert "<dt>Words</dt><dd>3</dd>" in (tmp_path / "page.html").read_text(encoding="utf-8")


def test_an_unreadable_file_is_named_on_the_page(cli, release, tmp_path):
    (release / "sw1004A-ms98-a-trans.text").write_text("sw1004A-ms98-a-0001 0 soon yeah\n")
    result = cli("report", "release", "-o", "page.html")
    assert (result.returncode, "5 findings" in result.stderr) == (2, True)
    assert "sw1004A-ms98-a-trans.text:1: `soon`" in (tmp_path / "page.html").read_text(encoding="utf-8")


def test_a_page_never_replaces_a_transcript(cli, side):
    path = side("yeah")
    before = path.read_bytes()
    assert cli("report", path, "-o", path).returncode == 2
    assert path.read_bytes() == before


def test_too_many_findings_are_refused(release, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "PAGE_FINDINGS", 4)
    with pytest.raises(conventions.ConventionsError, match="holds up to 4 findings"):
        conventions.report(release, tmp_path / "page.html")
    assert not (tmp_path / "page.html").exists()
