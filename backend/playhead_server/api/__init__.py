"""What all API routes share: errors, paging and field types."""
