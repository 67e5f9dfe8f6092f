"""Recipes: their keys, reading them, and the built-in ones."""
