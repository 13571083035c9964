"""The score table, and the view that gives it the whole screen."""
