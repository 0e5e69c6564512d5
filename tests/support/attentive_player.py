"""What a player adds to the busy game by naming single customers and posts."""

from ceosim.domain.state.customer import Customer


def attend(run):
    """Every tenth day: favours for the newest subscribers, a reply to the newest post, and a memo."""
    if run.day % 10 or run.outcome:
        return
    roster = run.world.roster
    newest = sorted(Customer.at(roster.rows, row).customer_id for row in roster.subscribers.tolist())[-4:]
    run.call("set_promotion", {"by_customer": dict.fromkeys(newest, 2)})
    run.call("set_targeted_ops_spend", {"by_customer": dict.fromkeys(newest[:2], 1)})
    reply = {"content": f"Thank you for note {run.day}.", "reply_to_post_id": run.world.agenda.last_post_id}
    run.call("post_social_media", reply)
    run.call("log_rationale", {"rationale": f"Looking after people on day {run.day}."})
