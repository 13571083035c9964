"""The Trials view, and what can be done with a trial from any view."""
