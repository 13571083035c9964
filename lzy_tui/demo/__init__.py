"""A small real training job, for `lzy-tui demo`."""
