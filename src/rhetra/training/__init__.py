"""Training and export: the only part of Rhetra that needs torch, which it imports when called.

`train` and `export` are public. The folders import downward in this order: exporting, runs,
multitask and papers (the architectures), data, core (the loop), recipes.
"""

from rhetra.training.api import export, train

__all__ = ["export", "train"]
