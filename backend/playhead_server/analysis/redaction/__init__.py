"""Pure: replace what a project does not want recorded."""
