import asyncio
import gc
import json
import os
import shutil
from typing import NamedTuple

import pytest
from bundles import BundleScheduling, place
from hypothesis import HealthCheck, settings

from ceosim.api.cli import main
from ceosim.api.sandbox.bubblewrap import require_sandbox
from ceosim.engine.errors import Refused

settings.register_profile("seeded", derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
settings.load_profile("seeded")

# The libraries that the tests import make very many lasting objects, which the collector need not go over so often.
gc.set_threshold(50_000, 10, 10)
# Each of the many processes that the tests start would otherwise begin with threads that spin and do no work.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


def pytest_collection_finish():
    gc.freeze()


def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: place(item.nodeid)[0])


def pytest_xdist_make_scheduler(config, log):
    """A part of the suite may be a few long files, and is better shared out test by test."""
    return BundleScheduling(config, log) if config.args == ["tests"] and config.getvalue("dist") == "load" else None


class Finished(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        assert self.code == 0, self.err
        return json.loads(self.out)


@pytest.fixture
def cli(capsys):
    """Call the `ceosim` command in this process."""

    def call(*arguments):
        code = main([str(argument) for argument in arguments])
        return Finished(code, *capsys.readouterr())

    return call


@pytest.fixture(scope="session")
def bubblewrap():
    try:
        require_sandbox()
    except Refused as refusal:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(str(refusal))


@pytest.fixture(scope="session")
def _browser_and_loop():
    # The headless shell draws no window around a page, and so takes much less time.
    names = "chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"
    path = next(filter(None, map(shutil.which, names)), None)
    if path is None:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("no chromium was found on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=["--disable-gpu", "--disable-quic"])
        loop = asyncio.get_running_loop()
        yield browser, loop
        asyncio._set_running_loop(loop)
        browser.close()


@pytest.fixture(scope="module")
def chromium(_browser_and_loop):
    """The one browser. Playwright's event loop counts as running only in the modules that want it.

    Elsewhere it would keep a test from starting a loop of its own.
    """
    browser, loop = _browser_and_loop
    asyncio._set_running_loop(loop)
    yield browser
    asyncio._set_running_loop(None)


@pytest.fixture
def browse(chromium):
    """Open an HTML file as a Playwright page. It must fit the width, log no error and load nothing else."""
    tabs, faults = [], []

    def open_file(path, width=1200, dark=False):
        address = path.resolve().as_uri()
        tab = chromium.new_page(viewport={"width": width, "height": 900}, color_scheme="dark" if dark else "light")
        tabs.append(tab)
        tab.on("console", lambda message: message.type == "error" and faults.append(message.text))
        tab.on("request", lambda request: request.url != address and faults.append(request.url))
        tab.goto(address)
        assert tab.evaluate("document.documentElement.scrollWidth") <= width, "the page scrolls sideways"
        return tab

    yield open_file
    for tab in tabs:
        tab.close()
    assert not faults
