"""Notes, tags and scores."""
