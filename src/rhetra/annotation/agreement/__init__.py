"""Several people's annotations of the same texts: their vote, and how far they agree."""
