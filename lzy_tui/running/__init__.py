"""Processes: keepers, runners and the machine. Knows no strategy."""
