"""A contest played by programs against real servers, some of which are killed, and the audit of it."""
