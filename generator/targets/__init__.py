"""Runs emitted code in real toolchains, and holds it to the reference interpreter."""
