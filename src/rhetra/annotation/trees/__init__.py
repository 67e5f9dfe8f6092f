"""Building an RST tree by hand, with the parser filling in around the person's work."""
