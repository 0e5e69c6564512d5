"""What text environments cost: the prompts in tokens, a fork and a turn in CPU time, and a batch in memory.

The tokens are counted by `tokenizers`, which is no dependency of ceosim: `pip install 'tokenizers>=1'`.
"""

import argparse
import json
import pickle
import resource
import time
from statistics import median

from ceosim.api import Situation, TextEnvironment

TOKENIZER = "HuggingFaceTB/SmolLM2-135M-Instruct"
QUERIES = (
    "SELECT category, SUM(amount) FROM ledger GROUP BY 1",
    "SELECT plan, status, COUNT(*) FROM subscriptions JOIN customers USING (customer_id) GROUP BY 1, 2",
    "SELECT day, SUM(usage_units) FROM daily_usage GROUP BY 1 ORDER BY 1 DESC LIMIT 7",
)
TURN = [
    *({"name": "query", "arguments": {"sql": sql}} for sql in QUERIES),
    {"name": "set_daily_spend", "arguments": {"operations": 300}},
    {"name": "next_week", "arguments": {}},
]


def prompts() -> None:
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_pretrained(TOKENIZER).compile()
    for harness in ("brief", "tools"):
        opening = TextEnvironment(harness=harness).reset(Situation("growth"))
        parts = [*(message["content"] for message in opening.messages), "\n".join(map(json.dumps, opening.tools))]
        instructions, dashboard, tools = (len(tokenizer.encode(part).ids) for part in parts)
        total = instructions + dashboard + tools
        print(f"{harness}: {instructions=}, {dashboard=}, {tools=} in {len(opening.tools)} schemas, {total=} tokens")


def batch(count: int = 256) -> None:
    """Each environment has a situation of its own, so that none shares its log with another."""
    environments, forks, turns, pickles = [], [], [], []
    for seed in range(count):
        environments.append(environment := TextEnvironment(weeks=4))
        environment.reset(Situation(seed=seed))
    for environment in environments * 2:
        began = time.process_time()
        answers = environment.step(TURN).messages
        turns.append(time.process_time() - began)
        assert not any(answer["content"].startswith("Error") for answer in answers), answers
    for environment in environments:
        began = time.process_time()
        environment.fork(1)
        forks.append(time.process_time() - began)
        pickles.append(len(pickle.dumps(environment)))
    print(f"{count} environments, two weeks in: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10} MiB at most")
    print(f"a fork: {1e3 * median(forks):.2f} ms in the median, {1e3 * max(forks):.2f} ms at most")
    print(f"a week with three queries: {1e3 * median(turns[:count]):.0f} ms, then {1e3 * median(turns[count:]):.0f} ms")
    print(f"a pickle: {median(pickles) / 1e3:.0f} kB in the median")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["prompts", "batch"])
    {"prompts": prompts, "batch": batch}[parser.parse_args().what]()
