"""Search without plain text."""
