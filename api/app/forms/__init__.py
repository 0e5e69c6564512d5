"""Forms made from the tools' definitions: a `Draft` holds what was typed, and a `ToolForm` shows it."""
