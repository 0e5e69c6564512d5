"""Runs, and what is done with them."""
