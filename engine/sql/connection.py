"""Connections to the SQLite that APSW carries, which is the same version on every machine.

Python's own `sqlite3` is a second copy of the library. One process must never open a file with both, because closing
it in one drops the other's locks.
"""

import apsw

# Begins the name of every helper table and function. No query may contain it.
PRIVATE = "_ceosim_"

IN_MEMORY = ":memory:"
TEMPORARY = ""  # SQLite's name for a file of its own making, which it writes only when the cache overflows
WAIT_SECONDS = 120
_CACHED_STATEMENTS = 512  # the most that APSW allows; it drops a statement after this many executions of any others


def connect(address: str, *, read_only: bool = False) -> apsw.Connection:
    """A connection that waits for other processes, and takes strings in double quotes as many players write them."""
    flags = apsw.SQLITE_OPEN_READONLY if read_only else apsw.SQLITE_OPEN_READWRITE | apsw.SQLITE_OPEN_CREATE
    connection = apsw.Connection(address, flags, statementcachesize=_CACHED_STATEMENTS)
    connection.set_busy_timeout(WAIT_SECONDS * 1000)
    connection.config(apsw.SQLITE_DBCONFIG_DQS_DML, 1)
    connection.config(apsw.SQLITE_DBCONFIG_ENABLE_QPSG, 1)  # no plan depends on a parameter, so each is made once
    return connection
