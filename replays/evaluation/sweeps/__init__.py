"""Sweeps: agents × seeds × scenarios, played into one results file."""
