"""Pins and legal holds."""
