"""Two conversations, step against step."""
