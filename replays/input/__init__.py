"""Reading what users bring: data files, and tool calls as they are typed."""
