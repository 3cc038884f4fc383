"""What the operators of an install do: they create tenants and set quotas, and see no recording."""
