"""Keeping events: their encoding, and the log in memory and on disk."""
