"""The one guarded way out, for every address that a tenant chooses."""
