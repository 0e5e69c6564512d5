"""The public surface, as sets of one-line facts. An addition brings new facts, and a change takes one away."""

import inspect
import json
import os
import re
from contextlib import chdir
from http.client import HTTPConnection
from importlib import import_module
from importlib.metadata import distribution
from pathlib import Path
from unittest.mock import patch

from release.observing import ceosim, installed, operation, printed
from release.pinned import RUNS, decompressed, unpack
from rich.console import Console, ConsoleDimensions

import ceosim.api as api
import novamind_api
from ceosim.api import Refused, Simulation
from ceosim.api.cli import main

JSON_TYPES = {bool: "boolean", int: "number", float: "number", str: "text", list: "list", tuple: "list", dict: "object"}
MODULES = ("pricing", "marketing", "infrastructure", "enterprise", "market", "research", "analytics")
FORECAST = {"point": 900_000, "lower": 700_000, "upper": 1_100_000}
WEEK = {"rationale": "Hold.", "predictions": {f"cash_{weeks}wk": FORECAST for weeks in (1, 4, 12, 26)}}


def shape(value, path):
    """Each field that some JSON has, and the type of each that is not null."""
    facts = {path}
    if value is not None:
        facts.add(f"{path}: {next((name for kind, name in JSON_TYPES.items() if isinstance(value, kind)), 'other')}")
    if isinstance(value, dict):
        for key, item in value.items():
            facts |= shape(item, f"{path}.{key}")
    elif isinstance(value, list | tuple):
        for item in value:
            facts |= shape(item, f"{path}[]")
    return facts


def signature(function, name):
    parameters = [each for each in inspect.signature(function).parameters.values() if each.name != "self"]
    named = [each for each in parameters if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)]
    yield f"{name} requires ({', '.join(each.name for each in named if each.default is each.empty)})"
    for place, each in enumerate(parameters):
        where = f" at {place}" if each.kind <= each.POSITIONAL_OR_KEYWORD else ""
        default = "" if each.default is each.empty else f" = {each.default!r}"
        yield f"{name}({each.name}{default}) is {each.kind.description}{where}"


def members(owner, name):
    for member in (each for each in dir(owner) if not each.startswith("_") or each in ("__enter__", "__exit__")):
        if callable(value := getattr(owner, member)):
            yield from signature(value, f"{name}.{member}")
        else:
            yield f"{name}.{member} is an attribute"


def python_api(_):
    facts = {f"ceosim.api exports {name}" for name in api.__all__ if getattr(api, name)}
    facts |= {*members(api.Player, "Player"), *members(Simulation, "Simulation"), *signature(main, "cli.main")}
    facts |= {f"Simulation is a {base.__name__}" for base in Simulation.__mro__}
    facts |= {f"Refused is a {base.__name__}" for base in Refused.__mro__}
    with Simulation.create() as sim:
        return facts | {f"sim.{name}.{tool}" for name in MODULES for tool in dir(getattr(sim, name)) if tool[0] != "_"}


def client_library(_):
    facts = {f"novamind_api exports {name}" for name in novamind_api.__all__}
    facts |= set(signature(novamind_api.query, "novamind_api.query"))
    facts |= set(signature(novamind_api.NovaMindAPIError, "novamind_api.NovaMindAPIError"))
    facts |= {f"novamind_api.vars.{name}" for name in dir(type(novamind_api.vars)) if name[0] != "_"}
    for name in (*MODULES, "scripts", "_client"):
        module = import_module(f"novamind_api.{name}")
        for member, function in inspect.getmembers(module, inspect.isfunction):
            is_public = member[0] != "_" and member != "print_refusals_without_traceback"
            if is_public and function.__module__ == module.__name__:
                facts |= set(signature(function, f"novamind_api.{name}.{member}"))
    return facts


def gymnasium_environment(_):
    import gymnasium

    with gymnasium.make("ceosim.api.gym:CeoBench-v0") as environment:
        facts = {f"lever {place} is {name}" for place, name in enumerate(environment.unwrapped.levers)}
        facts |= {f"observation {name} is {space.shape}" for name, space in environment.observation_space.items()}
        return facts | set(signature(type(environment.unwrapped), "CeoBench-v0"))


def tools(_):
    facts = set()
    with Simulation.create() as sim:
        manuals = sim.call("get_tool_documentation")["tools"]
    for tool, manual in manuals.items():
        facts.add(f"{tool} is called as {manual['python_call'].partition('(')[0]}")
        facts.add(f"{tool} requires ({', '.join(manual['inputSchema'].get('required', ()))})")
        for place, (name, schema) in enumerate(manual["inputSchema"]["properties"].items()):
            default = f" = {schema['default']!r}" if "default" in schema else ""
            facts.add(f"{tool}({name}{default}) is at {place}")
    return facts


def entry_points(_):
    return {f"{each.group} has {each.name}" for each in distribution("ceosim").entry_points}


def _ceosim_help(*words):
    name, text = " ".join(("ceosim", *words)), re.sub(r"\x1b\[[0-9;]*m", "", printed(main, *words, "--help"))
    has_commands, place, required = " COMMAND" in text.partition("\n")[0], 0, []
    for star, row in re.findall(r"^[│|] (\*?) {0,3}(\S.*?) *[│|]$", text, re.MULTILINE):
        first = re.split(r"\s{2,}", row)[0]
        word = first.split()[0]
        if word.startswith("-") or word.isupper():
            required += [word] if star else []
            label = first if word.startswith("-") else f"positional {(place := place + 1)}, {word}"
            yield f"{name} takes {label}"
            for default in re.findall(r"\[default: .*?\]", row):
                yield f"{name} {word} {default}"
            for choices in re.findall(r"\[choices: (.*?)\]", row):
                yield from (f"{name} {word} may be {choice}" for choice in choices.split(", "))
        elif has_commands:
            yield from _ceosim_help(*words, word)
    yield f"{name} requires ({', '.join(required)})"


def _argparse_help(program, label, *words):
    name, text = " ".join((label, *words)), printed(installed(program), *words, "--help")
    yield name
    yield from (f"{name} takes {flag}" for flag in re.findall(r"^  (--[a-z-]+)", text, re.MULTILINE))
    for place, word in enumerate(re.findall(r"^  ([a-z_]+)\b", text, re.MULTILINE), start=1):
        yield f"{name} takes positional {place}, {word}"
    for command in () if words else re.findall(r"^    ([a-z-]+)", text, re.MULTILINE):
        yield from _argparse_help(program, label, command)


def commands(_):
    wide = patch.object(Console, "size", ConsoleDimensions(400, 50))  # Cyclopts keeps the console of its first help
    with wide, patch.dict(os.environ, COLUMNS="400", NO_COLOR="1", NOVAMIND_SERVER_MODE="0"):
        facts = {*_ceosim_help(), *_argparse_help("novamind", "novamind")}
        facts |= set(_argparse_help("novamind-operation", "novamind-operation"))
        os.environ["NOVAMIND_SERVER_MODE"] = "1"
        return facts | set(_argparse_help("novamind-operation", "novamind-operation in server mode"))


def events(folder):
    """The run of format 1 has every kind of event."""
    (folder / "log.sqlite").write_bytes(decompressed("format-1.sqlite"))
    facts = set()
    for run in (folder, unpack(RUNS[0], folder)):
        with Simulation.open(run, read_only=True) as sim:
            for event in sim.events():
                facts |= shape(event["fields"], event["kind"])
    return facts


def scenarios(_):
    """Every key with its value under each rule set, and what each preset changes."""

    def figures(listing):
        return {f"{key} = {json.dumps(value)}" for key, value in listing["figures"].items()}

    presets = ("no_competitor", "stationary", "catch_up_10", "catch_up_20", "catch_up_30", "hard", "short")
    options = [("--rules", "original"), *(("--scenario", name) for name in (*presets, "demand_surges"))]
    default = figures(ceosim("scenario"))
    return default | {f"{each[1]}: {line}" for each in options for line in figures(ceosim("scenario", *each)) - default}


def api_results(folder):
    """Of the methods and tools, on a game that has something of everything."""
    with Simulation.open(unpack("standard", folder)) as sim, sim.branch(30, luck=2) as other:
        other.step(3)
        results = {
            "query": sim.query("SELECT 1 AS one"),
            "events": [event | {"fields": {}} for event in sim.events(30)],
            "diff": sim.diff(other),
            "export": sim.export(folder / "export", "daily"),
            "step": other.step(),
        }
        facts = {fact for name, result in results.items() for fact in shape(result, f"sim.{name}()")}
        threads = sim.enterprise.list_negotiations()["negotiations"]
        waiting = [thread["customer_id"] for thread in threads if thread["turn"] == "agent"]
        arguments = {
            "send_enterprise_deal": {"deals": [[waiting[0], [["B", 9]]]]},
            "reject_enterprise_deal": {"deals": [waiting[1]]},
        }
        for tool in json.loads(decompressed("tool-calls.json")):
            with sim.branch() as branch:
                facts |= shape(
                    branch.call(tool["tool"], **arguments.get(tool["tool"], tool["arguments"])), tool["tool"]
                )
        return facts


def json_outputs(folder):
    """The commands that `observing` calls are left out, as their outputs are pinned with their values."""
    for name in ("standard", "new-luck", "review", "contest"):
        unpack(name, folder)
    made_up = ("review/made-up-cases.toml", "review/made-up-answers.jsonl")
    calls = [
        "run --agent baseline --days 14 --out short",
        "new by-hand --days 7",
        "do by-hand set_prices(A=12)",
        "step by-hand",
        "resume by-hand --agent idle",
        "status standard",
        "query standard SELECT(1)",
        "log standard --day 0 --kind DayClosed",
        "truth standard",
        "score standard",
        "export standard daily --out exported",
        "recover short --out recovered",
        "branch standard --day 31 --luck 1 --out branched",
        "whatif standard --day 33 --do set_prices(A=19) --until 36 --futures 2 --workers 1",
        "explain short --workers 1",
        "diff standard new-luck",
        "kit kit",
        "scenario days",
        "contest create cup --days 7 --public-seeds 1 --hidden-seeds 1",
        "audit contest/cup",
        f"cases check {made_up[0]}",
        f"cases review {' '.join(made_up)} --reviewers ann bo --seed 1 --out dealt",
        f"cases results review/made-up-ratings.csv --cases {made_up[0]} --answers {made_up[1]}",
    ]
    facts = set()
    with chdir(folder):
        for words in map(str.split, calls):
            facts |= shape(ceosim(*words), " ".join(["ceosim", *words[: 2 if words[0] in ("contest", "cases") else 1]]))
    return facts


def routes():
    """Call this while `operating_in` a folder with a session."""
    operation("python-c", "import os; open('port', 'w').write(os.environ['NOVAMIND_API_PORT'])")
    port, facts = int(Path("port").read_text()), set()
    for method, path, body in [
        ("POST", "/call", {"tool": "set_prices", "args": {"A": 13}, "request_id": "priced"}),
        ("POST", "/call", {"tool": "set_prices", "args": {"A": -1}}),
        ("GET", "/requests/priced", None),
        ("POST", "/next-week", WEEK),
        ("POST", "/next-week", {}),
        ("POST", "/next-day", WEEK | {"days": 2, "request_id": "two days"}),
        ("POST", "/resume", {}),
        ("POST", "/query", {"sql": "SELECT 1 AS one", "time_limit_seconds": 60}),
        ("POST", "/query", {"sql": "SELECT nothing FROM nowhere"}),
        ("POST", "/daily-scripts", {"name": "cash", "content": "print(1)"}),
        ("GET", "/daily-scripts", None),
        *[("DELETE", "/daily-scripts", {"name": "cash"})] * 2,
        *[("GET", path, None) for path in ("/dashboard", "/game-status", "/vars", "/health")],
    ]:
        connection = HTTPConnection("127.0.0.1", port, timeout=120)
        connection.request(method, path, None if body is None else json.dumps(body))
        response = connection.getresponse()
        facts |= shape(json.load(response), f"{method} {path} {response.status}")
        connection.close()
    return facts


PARTS = {
    part.__name__: part
    for part in (
        *(python_api, client_library, gymnasium_environment, tools, entry_points, commands),
        *(events, scenarios, api_results, json_outputs),
    )
}
