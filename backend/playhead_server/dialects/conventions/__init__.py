"""One module for each attribute convention."""
