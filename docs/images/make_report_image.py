"""Makes report.png from examples/release. Run it from the repository root, with chromium on PATH."""

import sys
import tempfile
from pathlib import Path

import numpy as np
import soundfile
from playwright.sync_api import expect, sync_playwright

import conventions
from conventions.audio import synthetic

sys.path.insert(0, ".")
from tests.review.browser import launch

RELEASE = Path("examples/release")
BUFFER = 0.45
# A cough across one boundary, for the page to draw.
COUGHS = {"sw1002A": [(5.7, 5.92)]}


def channel(transcript: Path) -> np.ndarray:
    """Stand-in speech under each utterance of one side."""
    rows = [line.split(maxsplit=3) for line in transcript.read_text().splitlines()]
    spans = [
        (float(start) + BUFFER, float(end) - BUFFER) for _, start, end, text in rows if text != "[silence]"
    ]
    side, seconds = transcript.name[:7], float(rows[-1][2])
    coughs = synthetic.voice(seconds, COUGHS.get(side, []), level=-30)
    return synthetic.speech(seconds, spans, seed=ord(side[-1])) + coughs


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        for call in {path.name[:6] for path in RELEASE.glob("*.text")}:
            sides = [channel(path) for path in sorted(RELEASE.glob(f"{call}*"))]
            soundfile.write(Path(scratch, f"{call}.wav"), np.stack(sides, axis=1), synthetic.RATE)
        output = Path(scratch, "report.html")
        conventions.report(RELEASE, output, audio=scratch)
        page = launch(playwright).new_page(viewport={"width": 1200, "height": 830})
        page.goto(output.as_uri())
        page.get_by_role("checkbox").nth(1).check()
        page.get_by_label("Reason for accepting", exact=True).nth(1).fill("The client's house spelling")
        page.get_by_role("heading", level=1).click()
        expect(page.locator("audio")).not_to_have_js_property("readyState", 0)
        page.screenshot(path=Path(__file__).with_name("report.png"))


if __name__ == "__main__":
    main()
