"""Changing the scope from the screen."""
