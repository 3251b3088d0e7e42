"""The typed IR, the one emitter, and a syntax table and a small runtime for each target language."""
