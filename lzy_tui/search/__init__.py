"""Strategies behind one ask-and-tell interface: seeded, with no I/O and no clock."""
