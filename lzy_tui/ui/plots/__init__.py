"""The Plots view."""
