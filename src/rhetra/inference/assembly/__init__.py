"""Models too large for the wheel: a public encoder, and the small parts that we ship for it."""
