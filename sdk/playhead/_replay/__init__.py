"""Recordings, their files, and playing them."""
