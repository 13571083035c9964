"""What surrounds every view: the header, the notices, the keys, help and dialogs."""
