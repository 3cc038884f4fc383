"""Erasure and the export of an end user, from a terminal."""
