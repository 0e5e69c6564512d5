"""One app serves all these tests. Each makes the runs that it needs in `app.folder`, under names of its own."""

import pytest
from running_app import running_app

# The app's messages arrive 100 ms late, as on a busy machine. A test that does not wait for one then fails everywhere.
LATE_MESSAGES = """{
  const listen = Object.getOwnPropertyDescriptor(WebSocket.prototype, "onmessage").set;
  Object.defineProperty(WebSocket.prototype, "onmessage", {
    set(hear) { listen.call(this, hear && (message => setTimeout(hear, 100, message))); },
  });
}"""


@pytest.fixture(scope="session")
def app(tmp_path_factory):
    with running_app(tmp_path_factory.mktemp("app")) as running:
        yield running


@pytest.fixture(scope="module")
def profile(chromium):
    """A browser profile that a module's tests share, so that the app's scripts are loaded once."""
    context = chromium.new_context(reduced_motion="reduce")
    context.set_default_timeout(30_000)
    context.add_init_script(LATE_MESSAGES)
    yield context
    context.close()


@pytest.fixture
def visit(app, profile):
    """Open a page of the app, such as `/replay?run=shop`, as a Playwright page that is ready for clicks.

    The test fails if a page logs an error, asks anything of another origin or ends up scrolling sideways, or if the
    app writes to stderr.
    """
    from playwright.sync_api import expect

    expect.set_options(timeout=30_000)
    tabs, faults = [], []
    own = (f"{app.origin}/", "data:", "blob:")

    def open_page(path="/", width=1200, dark=False):
        tabs.append(tab := profile.new_page())
        tab.set_viewport_size({"width": width, "height": 900})
        tab.emulate_media(color_scheme="dark" if dark else "light")
        tab.on("console", lambda message: message.type == "error" and faults.append(message.text))
        tab.on("pageerror", lambda error: faults.append(str(error)))
        tab.on("request", lambda request: request.url.startswith(own) or faults.append(request.url))
        tab.goto(app.address(path))
        tab.wait_for_function("window.did_handshake")
        return tab

    yield open_page
    for tab in tabs:
        if not tab.is_closed() and tab.evaluate("document.documentElement.scrollWidth > innerWidth"):
            faults.append(f"{tab.url} scrolls sideways")
        tab.close()
    assert not faults
    assert not app.errors()
