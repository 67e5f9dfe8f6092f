"""A run: a folder with a recipe, its data, and the weights of each finished stage."""
