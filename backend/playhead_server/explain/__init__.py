"""What sets some events apart from their peers."""
