"""Raising quality, and learning about the market."""
