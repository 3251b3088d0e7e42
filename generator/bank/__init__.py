"""Loads items, checks each whole, caches the result, and yields frozen records."""
