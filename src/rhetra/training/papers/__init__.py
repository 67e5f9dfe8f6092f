"""The two papers' own models, and the syntax that one of them reads. They run on torch."""
