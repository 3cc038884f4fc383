"""Pure: a recording as text and as Markdown. The service, the CLI and the Replayer all write with these."""
