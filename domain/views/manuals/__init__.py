"""The manuals of the tools and tables, as data and as Markdown, made from their definitions."""
