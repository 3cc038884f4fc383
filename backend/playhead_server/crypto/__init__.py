"""Pure: keys and the envelope around every stored blob."""
