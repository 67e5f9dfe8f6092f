"""Scores, and the analyses around them. docs/guides/scores.md defines them."""
