"""A contest without a server: drawing a paper, sealing it, scoring sheets, and repeating verdicts."""
