"""Why each customer was lost: its decision is weighed again, by the game's own formulas, with a factor removed."""
