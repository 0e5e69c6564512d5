"""`rowid` for the tables that are views, and so have none. It stands for the column that counts their rows up."""

import re

from ceosim.engine.sql.advice import Tables

_MISSING = re.compile(r"no such column: (?:\w+\.)*?(?:(\w+)\.)?(?:rowid|_rowid_|oid)", re.IGNORECASE)
_ROW_ID = re.compile(rb"\b(?:rowid|_rowid_|oid)\b", re.IGNORECASE)
_FROM = re.compile(rb"\bfrom\W+(\w+)", re.IGNORECASE)
_QUOTED_ROW_ID = re.compile(r'"(rowid|_rowid_|oid)"', re.IGNORECASE)
_QUOTED_OR_COMMENT = re.compile(r"""(?:'[^']*+')++|(?:"[^"]*+")++|--[^\n]*+|/\*.*?(?:\*/|\Z)""", re.DOTALL)


def with_row_id_as_name(sql: str) -> str:
    """The SQL with `"rowid"` in brackets. In double quotes, a name that a view lacks would silently be a string."""
    return _QUOTED_OR_COMMENT.sub(
        lambda found: f"[{name[1]}]" if (name := _QUOTED_ROW_ID.fullmatch(found[0])) else found[0], sql
    )


def with_key_for_row_id(sql: str, error: Exception, named: Tables) -> str | None:
    """The SQL with a table's key in place of the `rowid` that SQLite could not find, if that is what went wrong."""
    missing, text, offset = _MISSING.fullmatch(str(error)), sql.encode(), getattr(error, "error_offset", -1)
    if not missing or offset < 0 or not (row_id := _ROW_ID.search(text, offset)):
        return None
    if alias := missing[1]:
        owners = [
            table
            for table in named
            if table.table == alias.lower() or re.search(rf"\b{table.table}\W+(as\W+)?{alias}\b", sql, re.IGNORECASE)
        ]
    else:
        owners = [table for table in named if table.table == _table_of_clause(text, offset)]
    if len(owners) != 1 or len(owners[0].shape.key) != 1:
        return None
    return (text[: row_id.start()] + owners[0].shape.key[0].encode() + text[row_id.end() :]).decode()


def _table_of_clause(text: bytes, offset: int) -> str:
    """The table after the FROM of the SELECT in which a place lies."""
    selects = [0]  # where the latest SELECT begins, at each depth of brackets
    for token in re.finditer(rb"'[^']*'|[()]|\bselect\b", text[:offset], re.IGNORECASE):
        if token[0] == b"(":
            selects.append(selects[-1])
        elif token[0] == b")" and len(selects) > 1:
            selects.pop()
        elif token[0].lower() == b"select":
            selects[-1] = token.start()
    start = selects[-1]
    for source in _FROM.finditer(text, start):
        if text.count(b"(", start, source.start()) == text.count(b")", start, source.start()):
            return source[1].decode().lower()
    return ""
