"""Corpora whose folders have a layout of their own."""
