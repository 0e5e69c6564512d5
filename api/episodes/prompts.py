"""What a model is told. The two harnesses differ only in how they say that the game is reached."""

from ceosim.api.episodes.memory import MAX_MEMORY_CHARACTERS, MEMORY_FILE
from ceosim.api.episodes.settings import Settings
from ceosim.domain.scenario import Scenario
from ceosim.domain.views.manuals.briefing import briefing

_GOAL = """\
You are the CEO of NovaMind, a startup that sells subscriptions to an AI product. The game lasts {days:,} days and \
starts with ${cash:,.0f}. Your score is the cash on the last day. If cash is below zero at the end of any day, the \
company is bankrupt and the game is over. Nobody subscribes until you set prices and quotas. Decide for yourself: \
nobody will answer questions.

Time passes only when you say so. To end a week, give your reasons and forecast cash 1, 4, 12 and 26 weeks ahead, \
each as a point and a 95% interval."""

_MEANS = {
    "shell": """\
You have a shell and a workspace, whose files last the whole game. There is no network. The manuals are in docs/.

    ./novamind-operation query "SELECT * FROM ledger LIMIT 5"
    ./novamind-operation python-c "import novamind_api as nm; print(nm.infrastructure.get_cost_info())"
    ./novamind-operation python my_script.py
    ./novamind-operation next-week "your reasons" POINT LOWER UPPER ...   # three numbers for each of the four""",
    "tools": """\
You act through the game's tools. `query` runs SQL on the company's tables, `describe_tables` explains them, \
`get_dashboard` shows where things stand, and `next_week` ends the week.""",
}

_ROUTINE = """\
## Turns and memory

Each of your turns is one tool call. If you do not end a week within {turns:,} turns, the game is abandoned and you \
score nothing. When a week ends this conversation is cleared, and the next one starts with the dashboard and the \
first {characters:,} characters of {file}. So before you end a week, put there what you will need to know."""


def system_prompt(scenario: Scenario, settings: Settings, memory: str) -> str:
    """The instructions that open each week's conversation, with the model's memory at the end."""
    routine = _ROUTINE.format(turns=settings.turns_per_week, characters=MAX_MEMORY_CHARACTERS, file=MEMORY_FILE)
    notes = f"## {MEMORY_FILE}\n\n{memory if memory.strip() else '(empty so far)'}"
    return "\n\n".join([_introduction(scenario, settings.harness), routine, notes])


def mcp_instructions(scenario: Scenario) -> str:
    """The instructions that an MCP client gets when it connects."""
    return _introduction(scenario, "tools")


def _introduction(scenario: Scenario, harness: str) -> str:
    return "\n\n".join([_GOAL.format(days=scenario.days, cash=scenario.cash), _MEANS[harness], briefing(scenario)])
