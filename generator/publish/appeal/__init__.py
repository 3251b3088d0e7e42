"""The part of `veritem appeal` that knows what a site holds. `hearing.py` reads as its pipeline."""
