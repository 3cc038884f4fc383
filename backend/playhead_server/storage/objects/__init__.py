"""The object store: a bucket, or a folder."""
