"""Where new customers come from, and how individuals decide."""
