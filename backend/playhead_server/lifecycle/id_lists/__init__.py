"""Read an uploaded list of ids."""
