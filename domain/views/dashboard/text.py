"""The dashboard as text. Scripts parse it, so its wording and spacing are a contract."""

from ceosim.domain.command import Data
from ceosim.domain.names import PLANS

_POST_CHARACTERS = 80
_ENDINGS = {"horizon": "The last day has been played.", "bankrupt": "The company is bankrupt."}


def dashboard_text(board: Data) -> str:
    """The dashboard as text for a player to read."""
    sections = [
        [f"GAME OVER. {_ENDINGS['bankrupt']}"] if board.get("game_over") == "bankrupt" else [],
        [f"=== Week {(board['day'] + 6) // 7} Dashboard (Day {board['day']}) ==="],
        [
            f"Cash: ${board['cash']:,.0f}",
            f"Individual Subscribers: {board['individual_subscribers']}",
            f"Enterprise Subscribed Seats: {board['enterprise_seats']}",
            f"Open Issues: {board['open_issues']}",
        ],
        _metrics(board["last_step"]) if board["last_step"] else [],
        _config(board["config"]),
        _quality(board["quality"], board["config"]["model_tiers"]),
        _posts(board["posts"]) if board["posts"] else [],
        _inbox(board["inbox"], board["outcome"]),
    ]
    return "\n\n".join("\n".join(lines) for lines in sections if lines)


def _metrics(step: Data) -> list[str]:
    return [
        "--- This Week's Metrics ---",
        f"Usage: {step['usage_units']:,} units",
        f"New Individual Leads: {step['individual_leads']} | New Enterprise Leads: {step['enterprise_leads']}",
        f"New Individual Subscribers: {step['new_individual_subscribers']}"
        f" | New Enterprise Subscribed Seats: {step['new_enterprise_seats']}",
        f"Cancellations: {step['cancellations']}",
        f"Upgrades: {step['upgrades']} | Downgrades: {step['downgrades']}",
        f"Overload (peak): {step['peak_overload']:.1%}" if step["peak_overload"] else "Overload: None",
        f"Outage: YES ({step['downtime_minutes']} min total)" if step["downtime_minutes"] else "Outage: No",
        f"P95 Latency (peak): {step['peak_p95_ms']:.0f}ms | Error Rate (peak): {step['peak_error_rate']:.2%}",
    ]


def _config(config: Data) -> list[str]:
    spend = config["daily_spend"]
    return [
        "--- Current Config ---",
        "Prices: " + ", ".join(f"{plan}=${price:.0f}" for plan, price in config["prices"].items()),
        "Model Tiers: " + ", ".join(f"{plan}={tier}" for plan, tier in config["model_tiers"].items()),
        "Quotas: " + ", ".join(f"{plan}={units}" for plan, units in config["usage_quotas"].items()) + " units/day",
        f"Capacity: Tier {config['capacity_tier']}",
        f"Daily Spend: Ops=${spend['operations']:.0f}, Dev=${spend['development']:.0f}"
        " (ad spend is per (channel, group) — see set_targeted_ad_spend)",
    ]


def _quality(quality: Data, tiers: Data) -> list[str]:
    def line(group: str, cells: list[str], bonus: str) -> str:
        return " ".join([f"{group:<8}", *(f"{cell:<14}" for cell in cells), f"{bonus:<10}"])

    return [
        f"--- Delivered Quality (base={quality['base']:.2f}, global_bonus={quality['global_bonus']:.4f}) ---",
        line("Group", [f"Plan {plan} (T{tiers[plan]})" for plan in PLANS], "Grp Bonus"),
        *(
            line(group, [f"{row[plan]:.4f}" for plan in PLANS], f"+{row['bonus']:.4f}" if row["bonus"] else "0")
            for group, row in quality["by_group"].items()
        ),
    ]


def _posts(posts: list[Data]) -> list[str]:
    lines = ["--- Your Social Media Posts (This Week) ---"]
    for post in posts:
        ids, text = post["comment_post_ids"], " ".join(post["content"].splitlines())
        comments = f"{len(ids)} comments" + (f" (comment post_ids: {ids})" if ids else "")
        text = text if len(text) <= _POST_CHARACTERS else text[:_POST_CHARACTERS] + "..."
        lines.append(f'  Post #{post["agent_post_id"]}: {post["views"]} views, {comments} — "{text}"')
    return lines


def _inbox(inbox: Data, outcome: str | None) -> list[str]:
    counted = {
        "enterprise_leads": f"📨 {{}} new enterprise leads this week ({inbox['enterprise_lead_seats']:,} total seats)",
        "enterprise_replies": "✉️ {} new enterprise replies this week",
        "threads_awaiting_you": "⏳ {} enterprise threads awaiting your response",
        "enterprise_accounts_lost": "📉 {} enterprise accounts lost this week",
    }
    news = [pattern.format(inbox[name]) for name, pattern in counted.items() if inbox[name]]
    news += [
        f"🔬 R&D project {project['project_id']} ({project['name']}) finished: quality +{project['quality_boost']:.4f}"
        for project in inbox["projects_finished"]
    ]
    news += [
        f"🔎 Study of {study['group_id']} finished at level {study['info_level']}"
        for study in inbox["studies_finished"]
    ]
    news += [f"🏁 Game over. {_ENDINGS[outcome]}"] if outcome else []
    return ["--- Inbox ---", *([f"  • {line}" for line in news] or ["  (No new messages)"])]
