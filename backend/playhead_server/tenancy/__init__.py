"""Tenants, projects, members, roles and credentials."""
