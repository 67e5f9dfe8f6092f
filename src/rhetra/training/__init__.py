"""Training and export: the only part of Rhetra that needs torch, which it imports when called.

`train`, `export` and `add_heads` are public. The folders import downward in this order: exporting,
runs, multitask, papers and word_heads (the architectures), data, core (the loop), recipes.
"""

from rhetra.training.api import add_heads, export, train

__all__ = ["add_heads", "export", "train"]
