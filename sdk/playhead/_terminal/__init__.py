"""`playhead replay`."""
