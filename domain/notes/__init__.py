"""What is logged with a game but is no part of its world."""
