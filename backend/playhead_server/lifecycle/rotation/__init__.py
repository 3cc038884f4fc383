"""Replace a tenant's data key, or the root key, while serving."""
