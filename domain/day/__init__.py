"""The frame of a game: its opening, and the morning and night of each day."""
