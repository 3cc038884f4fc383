"""Erasure of end users, conversations, projects and tenants, from the request to the signed receipt."""
