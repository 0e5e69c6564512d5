"""Everything that the game remembers from one day to the next. Only events change it."""
