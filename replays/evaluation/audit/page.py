"""The audit as one HTML page."""

from ceosim.replays.evaluation.audit.charts import charts_by_section
from ceosim.replays.evaluation.audit.outline import INTERVALS, Part, Table, counted, number, percent
from ceosim.replays.evaluation.audit.report import Audit, outline
from ceosim.replays.output import pages

_ROWS_IN_VIEW = 12
_MOST_ROWS = 1000


def audit_page(found: Audit, source: str) -> str:
    """The HTML of an audit."""
    charts = charts_by_section(found)
    warnings = pages.bullets(found.warnings) if found.warnings else pages.paragraph("No check raised a warning.")
    return pages.page(
        "Contest audit",
        _headlines(found),
        pages.Section("Findings", warnings, pages.small_print(INTERVALS)),
        *(_section(part, charts.get(name, [])) for name, part in outline(found).items()),
        subtitle=source,
    )


def _headlines(found: Audit) -> pages.Markup:
    everyone = found.participation.funnel[0]
    figures = [("Submissions", f"{everyone.submissions:,}", f"from {counted(everyone.teams, 'team')}")]
    if found.failures:
        figures.append(("Failed", percent(found.failures.rate.value), counted(found.failures.failed, "submission")))
    if top := found.saturation:
        figures.append(("Ceiling", number(top.ceiling), f"reached by {counted(len(top.teams_at_ceiling), 'team')}"))
    return pages.headlines(*figures, ("Warnings", str(len(found.warnings)), "listed below" if found.warnings else ""))


def _section(part: Part, charts: list[pages.Markup]) -> pages.Section:
    blocks = [*map(pages.warning, part.warnings), *map(pages.paragraph, part.lines)]
    if charts:
        blocks.append(pages.grid(*charts))
    narrow = len(part.tables) > 1 and all(len(table.header) <= 4 for table in part.tables)
    blocks += [pages.grid(*map(_table, part.tables))] if narrow else map(_table, part.tables)
    return pages.Section(part.title, *blocks, pages.small_print(part.method) if part.method else "")


def _table(table: Table) -> pages.Markup:
    if len(table.rows) <= _ROWS_IN_VIEW + 3:
        return pages.table(table.header, table.rows, table.caption)
    rest = table.rows[_ROWS_IN_VIEW:_MOST_ROWS]
    beyond = f" (--json has all {len(table.rows):,})" if len(table.rows) > _MOST_ROWS else ""
    more = pages.details(counted(len(rest), "more row") + beyond, pages.table(table.header, rest))
    return pages.table(table.header, table.rows[:_ROWS_IN_VIEW], table.caption) + more
