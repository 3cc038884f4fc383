"""Who did what, in a table that only grows."""
