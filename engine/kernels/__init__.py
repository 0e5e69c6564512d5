"""Compiled code: the records that it shares with Python, and how it is called and cached."""
