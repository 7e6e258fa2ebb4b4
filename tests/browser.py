"""Headless Chromium for tests of HTML pages.

Import both fixtures into a test module or a `conftest.py`:

    from browser import chromium, page  # noqa: F401

`page` is a fresh Playwright page. The test fails if the page logs an error, throws, or asks for
anything but the local file it was sent to.
"""

import os
import shutil

import pytest
from playwright.sync_api import Error, sync_playwright


def executable():
    """The browser to run, or None for Playwright's own download."""
    found = (shutil.which(name) for name in ("chromium", "chromium-browser", "google-chrome"))
    return os.environ.get("WINGBEAT_CHROMIUM") or next(filter(None, found), None)


def watch(page):
    """A list that collects the page's errors and requests, which are also blocked."""
    problems = []

    def on_console(message):
        if message.type == "error":
            problems.append(f"console: {message.text}")

    def on_request(route):
        request = route.request
        if request.is_navigation_request() and request.url.startswith("file:"):
            route.continue_()
        else:
            problems.append(f"request: {request.url}")
            route.abort()

    page.on("console", on_console)
    page.on("pageerror", lambda error: problems.append(f"exception: {error}"))
    page.route("**/*", on_request)
    return problems


# Playwright keeps an asyncio loop running in this thread while it is open, which would break any
# later test that starts its own. So the browser lasts for a module, not for the session.
@pytest.fixture(scope="module")
def chromium():
    with sync_playwright() as playwright:
        try:
            browser = playwright.chromium.launch(executable_path=executable())
        except Error as error:
            pytest.fail(
                "Chromium did not start. Install it, set WINGBEAT_CHROMIUM to its path, or run "
                f"`playwright install chromium`.\n{error}",
                pytrace=False,
            )
        yield browser
        browser.close()


@pytest.fixture
def page(chromium):
    page = chromium.new_page(viewport={"width": 1280, "height": 800})
    page.set_default_timeout(20_000)
    problems = watch(page)
    yield page
    page.close()
    assert problems == []
