"""Written decisions under review, with a function for each step of `ceosim cases`.

The steps pass their work on in files, as the commands do. Each returns what its command prints as JSON.
"""

from typing import TYPE_CHECKING

from ceosim.api import _lazy_exports

if TYPE_CHECKING:
    from ceosim.api.cases.findings import results as results
    from ceosim.api.cases.games import cut as cut
    from ceosim.api.cases.games import memos as memos
    from ceosim.api.cases.games import play as play
    from ceosim.api.cases.models import answer as answer
    from ceosim.api.cases.models import judge as judge
    from ceosim.api.cases.people import import_forms as import_forms
    from ceosim.api.cases.people import review as review
    from ceosim.api.cases.selection import check as check
    from ceosim.api.cases.selection import gate as gate

# Most steps can do without the simulator, and so each is imported on first use.
_EXPORTS = {
    **dict.fromkeys(("cut", "memos", "play"), "ceosim.api.cases.games"),
    **dict.fromkeys(("check", "gate"), "ceosim.api.cases.selection"),
    **dict.fromkeys(("answer", "judge"), "ceosim.api.cases.models"),
    **dict.fromkeys(("review", "import_forms"), "ceosim.api.cases.people"),
    "results": "ceosim.api.cases.findings",
}

if not TYPE_CHECKING:
    __all__, __getattr__, __dir__ = _lazy_exports(__name__, _EXPORTS)
