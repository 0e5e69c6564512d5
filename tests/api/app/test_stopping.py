import sys

from running_app import running_app

# The page is updated one turn of the event loop before NiceGUI cancels its tasks, as a timer's tick can be.
APP_WITH_A_LAST_UPDATE = """
import asyncio
from nicegui import app
from ceosim.api.cli import main

async def update_each_page():
    for client in app.clients():
        client.content.update()
    await asyncio.sleep(0)

app.on_shutdown(update_each_page)
raise SystemExit(main())
"""


def test_ctrl_c_is_quiet_when_it_meets_a_pages_update(profile, tmp_path):
    command = [sys.executable, "-P", "-c", APP_WITH_A_LAST_UPDATE, "app"]
    with running_app(tmp_path, command=command) as own, profile.new_page() as page:
        page.goto(own.address())
        page.get_by_role("button", name="Watch an agent play").click()
        page.get_by_role("button", name="Start").wait_for()
        assert (own.stop(), own.errors()) == (0, "")
