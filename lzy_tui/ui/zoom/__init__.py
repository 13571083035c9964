"""The Zoom view: one trial."""
