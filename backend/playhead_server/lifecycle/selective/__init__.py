"""Selective recording: full payloads are kept only for the conversations that someone may want to read."""
