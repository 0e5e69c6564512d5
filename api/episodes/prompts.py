"""What a model is told. `shell` and `tools` differ only in how they say that the game is reached."""

from ceosim.api.episodes.brief import brief_instructions
from ceosim.api.episodes.memory import MEMORY_FILE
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

NO_CALL = "That called no tool, and nobody reads your text. Use a tool, and end the week when you are ready."

_WARN_AT_TURNS_LEFT = 5


def system_prompt(scenario: Scenario, settings: Settings, memory: str) -> str:
    """The instructions that open each week's conversation, with the model's memory at the end."""
    characters = settings.allowances.memory_characters
    notes = f"## {MEMORY_FILE}\n\n{memory[:characters] if memory.strip() else '(empty so far)'}"
    if settings.harness == "brief":
        return f"{brief_instructions(scenario, settings)}\n\n{notes}"
    routine = _ROUTINE.format(turns=settings.turns_per_week, characters=characters, file=MEMORY_FILE)
    return "\n\n".join([_introduction(scenario, settings.harness), routine, notes])


def week_opening(dashboard: str, earlier: str = "") -> str:
    """The message that follows the instructions: what was said last, with the dashboard if that lacks it."""
    return earlier if dashboard.partition("\n")[0] in earlier else f"{earlier}\n\n{dashboard}".lstrip()


def turns_warning(turns_left: int, settings: Settings) -> str | None:
    """What a model is told before a turn, if the week's turns are about to run out."""
    is_due = turns_left == _WARN_AT_TURNS_LEFT < settings.turns_per_week
    return f"You have {turns_left} turns left to end this week." if is_due else None


def reason_to_skip(place: int, settings: Settings, *, week_is_over: bool) -> str | None:
    """The answer to the call at this place in a reply, counted from 0, if it is not to be carried out."""
    most = settings.allowances.calls_per_turn
    if place >= most:
        calls = "tool call of a turn is" if most == 1 else f"{most} tool calls of a turn are"
        return f"Skipped: only the first {calls} carried out."
    return "Skipped: the week ended before this call." if week_is_over else None


def mcp_instructions(scenario: Scenario) -> str:
    """The instructions that an MCP client gets when it connects."""
    return _introduction(scenario, "tools")


def _introduction(scenario: Scenario, harness: str) -> str:
    return "\n\n".join([_GOAL.format(days=scenario.days, cash=scenario.cash), _MEANS[harness], briefing(scenario)])
