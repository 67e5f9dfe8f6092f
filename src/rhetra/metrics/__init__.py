"""Scores, and the analyses around them. docs/scores.md defines them."""
