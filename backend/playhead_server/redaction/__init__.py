"""Each project's redaction rules: storing, applying and previewing them."""
