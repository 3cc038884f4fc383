"""What happens to recordings as they age."""
