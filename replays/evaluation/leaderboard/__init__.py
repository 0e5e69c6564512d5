"""Agents ranked by final cash, with how far the ranking can be trusted."""
