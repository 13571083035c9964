"""The first start, when no command is known."""
