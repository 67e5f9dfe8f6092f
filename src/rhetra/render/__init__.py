"""Documents and results, drawn for people."""
