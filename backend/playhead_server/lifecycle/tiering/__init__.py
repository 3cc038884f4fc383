"""Move old segments to the object store, and keep it free of objects that nothing needs."""
