"""Time the report in headless Chromium, with the corpus's findings and with short-utterance's too."""

import tempfile
import time
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

import conventions
from benchmarks.measure import arguments
from tests.review.browser import launch

ACTIONS = {
    "search": "box.value = 'yeah'; box.dispatchEvent(new Event('input', {bubbles: true}))",
    "clear the search": "box.value = ''; box.dispatchEvent(new Event('input', {bubbles: true}))",
    "turn a page": "document.getElementById('next').click()",
    "accept one": "document.querySelector('[type=checkbox]').click()",
    "accept all": "document.getElementById('accept-all').click()",
    "save": "document.querySelector('.save').click()",
}
# Asking for a height makes the browser lay the page out.
TIMED = """() => {
    const box = document.getElementById("search"), started = performance.now();
    %s;
    document.body.offsetHeight;
    return (performance.now() - started) / 1000;
}"""


def seconds_for_each(page: Page, path: Path) -> dict[str, float]:
    started = time.perf_counter()
    page.goto(path.as_uri())
    page.wait_for_selector("#list[aria-busy=false]")
    opened = time.perf_counter() - started
    return {"open": opened} | {name: page.evaluate(TIMED % code) for name, code in ACTIONS.items()}


def main() -> None:
    given = arguments(__doc__)
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "report.html")
        for more in ([], ["short-utterance"]):
            made = conventions.report(given.data / "switchboard", path, extend_select=more, jobs=0)
            print(f"\nA page of {made.findings:,} findings, {path.stat().st_size / 1e6:.1f} MB")
            with sync_playwright() as playwright:
                browser = launch(playwright)
                runs = [seconds_for_each(browser.new_page(), path) for _ in range(given.runs)]
            for name in runs[0]:
                print(f"  {name:34}{min(run[name] for run in runs):7.3f} s")


if __name__ == "__main__":
    main()
