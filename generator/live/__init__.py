"""The live round: its database, web tier and workers."""
