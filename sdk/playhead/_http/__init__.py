"""Requests to Playhead, from the client, the commands and the exporter."""
