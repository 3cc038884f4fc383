"""Filters that a team keeps by name."""
