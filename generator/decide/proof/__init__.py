"""Takes equivalent mutants past the domain, with a solver. Start reading at `proving.py`."""
