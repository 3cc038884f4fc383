"""Lists of ids, as people and spreadsheets save them. Pure, and shared with the service."""
