"""Who is answered, and which names lead to a run."""

import asyncio
import http.client
import socket
from contextlib import closing
from importlib.metadata import version

import psutil
import pytest

from ceosim.api import Refused, Simulation
from ceosim.api.app.folder import Folder

WEBSOCKET = "/_nicegui_ws/socket.io/?EIO=4&transport=websocket"
UPGRADE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "AAAAAAAAAAAAAAAAAAAAAA==",
}
DOORS = [
    ("/", {}, 200),
    ("/app.css", {}, 200),
    (f"/_nicegui/{version('nicegui')}/static/nicegui.js", {}, 200),
    (WEBSOCKET, UPGRADE, 101),
]


def answer(app, path, headers):
    with closing(http.client.HTTPConnection("127.0.0.1", app.port, timeout=30)) as connection:
        connection.request("GET", path, headers=headers)
        return connection.getresponse()


@pytest.mark.parametrize(("path", "needs", "welcome"), DOORS)
def test_every_door_needs_the_token_the_apps_host_and_its_origin(app, path, needs, welcome):
    cookie = {"Cookie": f"ceosim-{app.port}={app.token}"}
    strangers = [
        {},
        {"Cookie": f"ceosim-{app.port}=wrongé"},
        cookie | {"Host": f"other.example:{app.port}"},
        cookie | {"Origin": "http://other.example"},
        cookie | {"Origin": f"http://127.0.0.1:{app.port + 1}"},
        cookie | {"Origin": "null"},
        cookie | {"Sec-Fetch-Site": "same-site"},
    ]
    assert [answer(app, path, needs | headers).status for headers in strangers] == [403] * len(strangers)
    assert answer(app, path, needs | cookie | {"Origin": app.origin}).status == welcome


def test_the_token_in_the_address_becomes_a_cookie_that_scripts_cannot_read(app):
    assert answer(app, "/app.css?token=wrong", {}).status == 403
    headers = answer(app, f"/app.css?token={app.token}", {}).headers
    assert headers["Set-Cookie"] == f"ceosim-{app.port}={app.token}; Path=/; HttpOnly; SameSite=Strict"
    assert "frame-ancestors 'none'" in headers["Content-Security-Policy"]


def test_it_listens_on_loopback_alone(app):
    connections = psutil.Process(app.process.pid).net_connections()
    assert [tuple(held.laddr) for held in connections if held.status == "LISTEN"] == [("127.0.0.1", app.port)]


def test_a_port_in_use_is_a_clear_error(cli, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        finished = cli("app", tmp_path, "--port", port := taken.getsockname()[1])
    assert finished.code == 1
    assert f"cannot listen on port {port}" in finished.err and "Choose another --port" in finished.err


def test_no_name_leads_outside_the_folder(tmp_path):
    for path in ("outside", "runs/inside", "runs/half"):
        Simulation.create(tmp_path / path).close()
    (tmp_path / "runs" / "link").symlink_to(tmp_path / "outside")
    (tmp_path / "runs" / "up").symlink_to(tmp_path)
    (tmp_path / "runs" / "dangling").symlink_to(tmp_path / "nothing")
    (tmp_path / "runs" / "half" / "tables.sqlite").symlink_to(tmp_path / "nothing")
    folder = Folder(tmp_path / "runs")
    assert folder.path("inside") == tmp_path / "runs" / "inside"
    names = ["../outside", str(tmp_path / "outside"), "link", "up/outside", "inside/..", "dangling", "half"]
    for name in (*names, "", ".", "a\0b", "x" * 5000, "C:\\outside"):
        for use in (folder.path, folder.new_path):
            with pytest.raises(Refused):
                use(name)
    assert [folder.free_name(wish) for wish in ("inside", "../..", "dangling")] == ["inside-2", "game", "dangling-2"]
    assert folder.free_name("Zoë's <run> - 2") == "Zoë-s-run-2"
    assert folder.new_path(folder.free_name("x" + "社" * 50)).name == "x" + "社" * 23


def test_a_sealed_game_refuses_to_be_studied_until_it_ends(tmp_path):
    Simulation.create_scored(tmp_path / "game", player="Ada", days=1).close()

    async def use(folder):
        run = await folder.run("game")
        with pytest.raises(Refused, match="scored game"):
            await run.study(Simulation.truth)
        await run.write(Simulation.step)
        return await run.study(Simulation.truth)

    with closing(Folder(tmp_path)) as folder:
        assert asyncio.run(use(folder))[-1]["day"] == 1
