"""The charts' colours. Each stands for a variable of the stylesheet, which gives it another value in dark mode."""

PALETTE = ("#2563c9", "#cf6a0a", "#15907a", "#c93a52", "#7d55c7", "#2492c4", "#9a7b12", "#c45aa3")
MUTED = "#848f9f"
INK = "#1b2330"
SOFT_INK = "#5a6575"
GRID = "#e2e6ec"
PAPER = "#ffffff"

_VARIABLES = {MUTED: "muted", INK: "ink", SOFT_INK: "soft", GRID: "line", PAPER: "paper"} | {
    colour: f"series-{number}" for number, colour in enumerate(PALETTE, 1)
}


def themed(colour: str) -> str:
    """The CSS for a hex colour: its variable if it has one."""
    return f"var(--{_VARIABLES[colour]})" if colour in _VARIABLES else colour
