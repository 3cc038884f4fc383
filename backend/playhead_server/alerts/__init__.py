"""Alerts on metrics, by webhook or email."""
