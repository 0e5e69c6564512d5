"""Results as tables: plain lists of dicts that also turn into pandas frames."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, TypeVar

from ceosim.engine.errors import Refused
from ceosim.engine.extras import needs_extra

if TYPE_CHECKING:
    from pandas import DataFrame

Row = TypeVar("Row")


class Table(list[Row]):
    """A list of rows, each a dict. `columns` names them for a table that may have no rows."""

    def __init__(self, rows: Iterable[Row] = (), columns: Sequence[str] | None = None) -> None:
        super().__init__(rows)
        self._columns = columns

    def to_pandas(self) -> "DataFrame":
        """The same rows as a pandas frame."""
        try:
            from pandas import DataFrame
        except ImportError:
            raise Refused(needs_extra("a data frame", "frames")) from None
        return DataFrame(self, columns=self._columns)
