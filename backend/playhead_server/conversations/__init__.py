"""The index: conversations, their turns and their events."""
