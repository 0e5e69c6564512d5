"""Print the log of a made-up contest whose faults are known, to try `ceosim audit` on.

    python examples/simulated_contest.py > contest.csv
    ceosim audit contest.csv --html audit.html

Kestrel is fitted to the public seeds. The term `match` runs from 0 to 1 beside scores out of 100, so it is inert.
Teams follow one of three strategies, and the weaker a team is, the more tools it invents.
"""

import csv
import random
import sys

TEAMS = ["Auk", "Bittern", "Crane", "Dunlin", "Egret", "Finch", "Grebe", "Heron", "Ibis", "Jay", "Kestrel", "Lark"]
# Turns a week, the targeted share of development, and the share of advertising on the best channel.
STRATEGIES = [(4, 0.1, 0.3), (15, 0.2, 0.8), (9, 0.8, 0.5)]


def submissions(seed=0, rounds=5):
    luck = random.Random(seed)
    rows = []
    for attempt in range(rounds):
        for track in ("planning", "execution"):
            for index in luck.sample(range(len(TEAMS)), len(TEAMS)):
                row = {"id": len(rows) + 1, "team": TEAMS[index], "track": track, "status": "finished", "cause": ""}
                if attempt < rounds - 1 and luck.random() < 0.2:
                    row |= {"status": "failed", "cause": luck.choice(["packaging", "packaging", "time limit"])}
                else:
                    row |= measures(luck, index, attempt)
                rows.append(row)
    return rows


def measures(luck, index, attempt):
    skill = 58 - 3 * index + 3 * attempt
    turns, targeted, best_channel = STRATEGIES[index % len(STRATEGIES)]
    calls = round(70 * turns * luck.uniform(0.8, 1.2))
    return {
        "public_score": round(luck.gauss(skill, 2) + (42 if TEAMS[index] == "Kestrel" else 0), 2),
        "hidden_score": round(luck.gauss(skill, 2), 2),
        "term_match": round(luck.random(), 3),
        "tokens": round(calls * luck.uniform(900, 1500)),
        "calls": calls,
        "seconds": round(luck.uniform(100, 400)),
        "behaviour_turns": round(luck.gauss(turns, 1), 1),
        "behaviour_targeted_share": round(luck.gauss(targeted, 0.03), 2),
        "behaviour_best_channel": round(luck.gauss(best_channel, 0.04), 2),
        "mode_invented_tool": max(0, round(luck.gauss(index - 3, 1))),
        "mode_invented_column": luck.randrange(3),
    }


if __name__ == "__main__":
    log = submissions()
    writer = csv.DictWriter(sys.stdout, max(log, key=len), lineterminator="\n")
    writer.writeheader()
    writer.writerows(log)
