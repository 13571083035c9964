"""Lines of styled text, and the widgets that put them on the screen at the cost of what has changed."""
