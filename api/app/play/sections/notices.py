"""The notices that the company has had."""

from ceosim.api import Simulation
from ceosim.api.app.pieces import box, text
from ceosim.api.app.play.company import Data, rows_of


def read_notices(sim: Simulation, most: int) -> list[Data]:
    """The newest notices, less those that only announce a message in the inbox."""
    wanted = "type != 'large_customer_message'"
    return rows_of(
        sim, f"SELECT day, message FROM notifications WHERE {wanted} ORDER BY notification_id DESC LIMIT {most}"
    )


def draw_notices(notices: list[Data]) -> None:
    with box("notices"):
        for notice in notices:
            with box("dated"):
                text(f"Day {notice['day']:,}", "soft")
                text(notice["message"])
