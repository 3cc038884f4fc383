"""The only code that touches stored payload bytes. It knows traces by their keys, and nothing of conversations."""
