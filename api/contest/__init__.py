"""Playing the submissions of a contest."""
