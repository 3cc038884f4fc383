"""Serves the web app. The build puts it in `built/`."""
