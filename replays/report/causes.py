"""The report's post-mortem: turning points, causes of loss, and what the money bought."""

from collections.abc import Sequence

from ceosim.replays.output import pages
from ceosim.replays.output.pages import Markup, Section
from ceosim.replays.reading.why.wording import Table, loss_tables, money_tables
from ceosim.replays.report import charts
from ceosim.replays.report.subject import Subject

_METHOD = (
    "A lost customer's cause is the factor whose removal would have done most to keep it, by the game's own formulas. "
    "The player could see none of these."
)
_OTHER_RULES = "This run was played under other rules than this ceosim has, so its causes cannot be worked out."


def why_section(runs: Sequence[Subject]) -> Section:
    """The section on why one run, or each of several, went as it did."""
    if len(runs) == 1:
        return Section("Why", *_post_mortem(runs[0], tables_unfolded=1))
    blocks = [block for run in runs for block in (pages.heading(run.name), *_post_mortem(run, tables_unfolded=0))]
    return Section("Why", *blocks)


def _post_mortem(run: Subject, tables_unfolded: int) -> list[Markup]:
    if not (why := run.why):
        return [pages.paragraph(_OTHER_RULES)]
    blocks = [pages.bullets(point["text"] for point in why["turning_points"])]
    losses = {"Departures a day, by cause": why["departures"], "Lost leads a day, by cause": why["lost_leads"]}
    if drawn := [charts.losses(caption, run, rows) for caption, rows in losses.items() if rows]:
        blocks += [pages.grid(*drawn), pages.small_print(_METHOD)]
    tables = [*loss_tables(why), *money_tables(why)]
    blocks += [_table(table, table.title) for table in tables[:tables_unfolded]]
    return blocks + [pages.details(table.title, _table(table)) for table in tables[tables_unfolded:]]


def _table(table: Table, caption: str = "") -> Markup:
    return pages.table(table.header, table.rows, caption) + (pages.small_print(table.note) if table.note else "")
