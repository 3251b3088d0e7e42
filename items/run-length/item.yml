# Each has a twin that changes the same 0 to 1, and one answer would give away the other.
veto: [encode-6b0906, encode-bcdf8a]
