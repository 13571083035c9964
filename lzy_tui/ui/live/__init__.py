"""The Live view: the slots, the best so far and the gauge."""
