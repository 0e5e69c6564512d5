"""The 19 tables that a player may query. They follow from the log alone, and store no hidden value."""
