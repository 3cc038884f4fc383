"""Export everything about one end user."""
