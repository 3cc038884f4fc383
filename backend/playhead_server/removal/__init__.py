"""Take recordings out of every store, and keep erased ones from coming back."""
