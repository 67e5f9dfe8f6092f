"""Training and export: the only part of Rhetra that needs torch."""
