"""Wires the packages together: settings, routes, jobs and process start-up."""
