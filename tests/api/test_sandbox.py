import socket
import subprocess

import pytest

from ceosim.api.sandbox import bubblewrap as sandbox_module
from ceosim.api.sandbox.bubblewrap import Limits, NoSandbox, Sandbox, require_sandbox
from ceosim.engine.errors import Refused

pytestmark = pytest.mark.usefixtures("bubblewrap")


@pytest.fixture
def workspace(tmp_path):
    (tmp_path / "workspace").mkdir()
    return tmp_path / "workspace"


def shell(sandbox, command):
    return sandbox.run(["bash", "-c", command])


def test_only_the_workspace_outlasts_a_command(workspace):
    sandbox = Sandbox(workspace)
    assert shell(sandbox, "echo kept > a.txt; echo lost > /tmp/b.txt").code == 0
    assert (workspace / "a.txt").read_text() == "kept\n"
    assert shell(sandbox, "ls /tmp").stdout == ""
    assert "Read-only file system" in shell(sandbox, "mkdir /elsewhere").stderr


def test_a_file_outside_is_out_of_sight(workspace):
    outside = workspace.parent / "outside.txt"
    outside.write_text("private")
    assert shell(NoSandbox(workspace), f"cat {outside}").stdout == "private"
    assert "No such file" in shell(Sandbox(workspace), f"cat {outside}").stderr


def test_a_loopback_server_is_out_of_reach(workspace):
    with socket.create_server(("127.0.0.1", 0)) as server:
        connect = ["python", "-c", f"import socket; socket.create_connection({server.getsockname()})"]
        assert NoSandbox(workspace).run(connect).code == 0
        assert "ConnectionRefusedError" in Sandbox(workspace).run(connect).stderr


def test_a_shared_socket_is_in_reach(workspace, tmp_path_factory):
    address = tmp_path_factory.mktemp("s") / "s"
    code = "import os, socket; s = socket.socket(socket.AF_UNIX); s.connect(os.environ['GAME']); s.send(b'hello')"
    with socket.create_server(str(address), family=socket.AF_UNIX) as server:
        assert Sandbox(workspace, {"GAME": address}).run(["python", "-c", code]).code == 0
        with server.accept()[0] as connection:
            assert connection.recv(5) == b"hello"


def test_the_users_environment_stays_outside(workspace, monkeypatch):
    monkeypatch.setenv("MADE_UP_KEY", "made-up-value")
    seen = shell(Sandbox(workspace), "env; cat /proc/*/environ").stdout
    assert "HOME=/workspace" in seen
    assert "made-up-value" not in seen


def test_the_engine_is_hidden_even_when_it_lies_among_the_systems_files(workspace, monkeypatch):
    assert "No module named 'ceosim'" in Sandbox(workspace).run(["python", "-c", "import ceosim"]).stderr
    system = workspace.parent / "system"
    (system / "ceosim/api").mkdir(parents=True)
    (system / "other.py").touch()
    monkeypatch.setattr(sandbox_module, "_SYSTEM", (*sandbox_module._SYSTEM, str(system)))
    monkeypatch.setattr(sandbox_module, "__file__", str(system / "ceosim/api/sandbox.py"))
    found = shell(Sandbox(workspace), f"cd {system} && find . -mindepth 1 | sort").stdout
    assert found.split() == ["./ceosim", "./other.py"]


@pytest.mark.parametrize("kind", [Sandbox, NoSandbox])
def test_a_command_and_its_children_end_at_the_time_limit(workspace, kind):
    finished = shell(kind(workspace, limits=Limits(seconds=0.5)), "echo begun; sleep 600 & sleep 600")
    assert (finished.timed_out, finished.stdout) == (True, "begun\n")


def test_memory_and_file_size_are_limited(workspace):
    sandbox = Sandbox(workspace, limits=Limits(memory_bytes=200 * 2**20, file_bytes=1000))
    assert "MemoryError" in sandbox.run(["python", "-c", "bytearray(300 * 2**20)"]).stderr
    assert shell(sandbox, "head -c 5000 /dev/zero > big").code != 0
    assert (workspace / "big").stat().st_size == 1000


def test_long_output_keeps_both_ends(workspace):
    finished = Sandbox(workspace, limits=Limits(output_bytes=10)).run(["cat"], b"begin" + b"." * 200_000 + b"close")
    assert finished.stdout == "begin\n[200,000 bytes left out]\nclose"


def test_a_started_process_can_be_talked_to(workspace):
    with Sandbox(workspace).start(["cat"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        assert process.communicate(b"echo")[0] == b"echo"


def test_a_missing_or_broken_bubblewrap_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(Refused, match="apt install bubblewrap"):
        require_sandbox()
    (tmp_path / "bwrap").write_text("#!/bin/sh\necho 'no user namespaces' >&2; exit 1")
    (tmp_path / "bwrap").chmod(0o755)
    with pytest.raises(Refused, match="does not start: no user namespaces"):
        require_sandbox()
