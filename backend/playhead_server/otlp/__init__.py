"""Pure: OTLP request bytes to spans."""
