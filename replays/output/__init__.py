"""Writing for people and their tools: pages, spreadsheets and sums of money."""
