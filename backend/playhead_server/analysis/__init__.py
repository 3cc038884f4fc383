"""Pure: where a prompt came from, how it changed, and what went wrong in a conversation."""
