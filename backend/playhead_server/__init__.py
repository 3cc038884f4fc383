"""The Playhead service. Nothing in this package is public: its interface is the CLI and the HTTP API."""
