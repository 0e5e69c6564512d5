"""The reference player: plain rules over what any player can see."""

from functools import wraps
from typing import Any

from ceosim.replays.agents.strong import research
from ceosim.replays.agents.strong.advertising import Advertising
from ceosim.replays.agents.strong.deals import Deals
from ceosim.replays.agents.strong.parameters import Parameters
from ceosim.replays.agents.strong.product import Product, set_plans
from ceosim.replays.agents.strong.view import View
from ceosim.replays.run.player import Player


class Strong(Parameters):
    """Plays one game."""

    @wraps(Parameters.__init__)  # type: ignore[misc]  # its signature then lists the parameters
    def __init__(self, **given: Any) -> None:
        super().__init__(**given)
        self._given = given  # the defaults of the others depend on the rules
        self._company: _Company | None = None

    def __call__(self, player: Player) -> int:
        self._company = self._company or _Company(View(player, self._given))
        return self._company.decide(player)


class _Company:
    def __init__(self, view: View) -> None:
        self.view = view
        self.product, self.advertising, self.deals = Product(view), Advertising(view), Deals(view)

    def decide(self, player: Player) -> int:
        view = self.view
        view.refresh(player)
        research.discover(view)
        research.study(view)
        research.start_projects(view)
        self.product.plan_model()
        set_plans(view)
        self.product.develop()
        self.product.operate()
        self.advertising.advertise()
        self.deals.negotiate()
        self.deals.show_ads()
        return view.days_to_next_decision
