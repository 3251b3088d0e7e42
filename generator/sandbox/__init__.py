"""Runs untrusted programs in Docker: checks the host, applies limits, and measures what a run used."""
