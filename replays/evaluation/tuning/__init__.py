"""Searching an agent's parameters."""
