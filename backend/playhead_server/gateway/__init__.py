"""A recording proxy for model providers."""
