import socket
import subprocess
import sys

from ceosim.replays.run.run import Run

# The sleep stands for one call inside SQLite, which looks at neither the clock nor the server.
STUCK_SERVER = """
import sys, time
from ceosim.api.cli import main
from ceosim.replays.run.run import Run
Run.query = lambda *_: print("stuck", flush=True) or time.sleep(600)
sys.exit(main(sys.argv[1:]))
"""


def test_a_query_that_will_not_stop_does_not_keep_a_server_from_ending(tmp_path):
    command = [sys.executable, "-c", STUCK_SERVER, "serve", "run", "--scored", "--socket", "game"]
    with (
        subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE) as server,
        socket.socket(socket.AF_UNIX) as client,
    ):
        try:
            server.stdout.readline()
            client.connect(str(tmp_path / "game"))
            client.sendall(b"POST /query HTTP/1.1\r\nHost: localhost\r\n\r\n")
            assert server.stdout.readline() == b"stuck\n"
            server.terminate()
            assert server.wait(60) == 0
        finally:
            server.kill()
    assert not (tmp_path / "game").exists()
    with Run.open(tmp_path / "run") as run:
        assert run.history.scored
