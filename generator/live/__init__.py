"""The live round: its database, web tier and workers."""

DATABASE_VARIABLE = "VERITEM_DATABASE"  # for a URL with a password, since other users can read arguments
