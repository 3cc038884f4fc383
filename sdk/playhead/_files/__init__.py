"""OTLP files in and out: `playhead import` and `playhead export`."""
