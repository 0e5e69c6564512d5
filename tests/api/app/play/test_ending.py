import sqlite3
from contextlib import closing

from ceosim.api import run
from ceosim.api.app.folder import Folder
from ceosim.api.app.play.sections.ending import ranking


def test_a_damaged_or_deleted_rival_spoils_no_ranking_and_a_mean_is_not_called_this_game(tmp_path):
    for name, seed in (("idle-1", 1), ("idle-2", 2), ("other", 1), ("altered", 1)):
        run("idle", tmp_path / name, days=4, seed=seed).close()
    with closing(sqlite3.connect(tmp_path / "altered" / "log.sqlite")) as log, log:
        log.execute("UPDATE entries SET body = zeroblob(9) WHERE day = 2")
    rows = ranking(Folder(tmp_path), "idle-1", ["idle-2", "other", "altered", "gone"])
    assert {row["agent"]: (row["games"], row["cash"]) for row in rows} == {
        "idle (this game and others)": (2, 999_660),
        "other": (1, 999_660),
    }
