import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.review.browser import CHROMIUM, launch

expect.set_options(timeout=20_000)


@pytest.fixture(scope="module")
def browser():
    # Not for the whole session: Playwright holds an event loop that asyncio tests would trip over.
    if not CHROMIUM:
        pytest.skip("chromium is not on PATH")
    with sync_playwright() as playwright:
        yield launch(playwright)


@pytest.fixture
def visit(browser, tmp_path):
    """Opens a page of `tmp_path`. Any script error, breach of its policy or request fails the test."""
    context, problems = browser.new_context(offline=True), []

    def open_page(name="page.html"):
        page, address = context.new_page(), (tmp_path / name).as_uri()
        page.on("pageerror", problems.append)
        page.on("console", lambda message: problems.append(message.text))
        page.on("request", lambda sent: sent.url.startswith((address, "data:")) or problems.append(sent.url))
        page.goto(address)
        page.wait_for_selector("#list[aria-busy=false]")
        return page

    yield open_page
    context.close()
    assert problems == []


@pytest.fixture
def release(tmp_path):
    """Two calls with five findings."""
    return shutil.copytree(Path(__file__).parents[2] / "examples/release", tmp_path / "release")
