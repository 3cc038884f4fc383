"""Receivers, the inbox and the indexer."""
