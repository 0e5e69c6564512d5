import json
import os
import shutil
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

from ceosim.api.cli import main
from ceosim.api.sandbox.bubblewrap import require_sandbox
from ceosim.engine.errors import Refused

settings.register_profile("seeded", derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
settings.load_profile("seeded")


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


@pytest.fixture(scope="module")  # Playwright holds an event loop, which must not outlive the tests that want it
def chromium():
    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if path is None:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("no chromium was found on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=["--disable-gpu", "--disable-quic"])
        yield browser
        browser.close()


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
