"""Projects for annotating topic chains in two steps: a machine proposes, and people decide."""
