"""Remove what is older than its project or tenant keeps it."""
