"""Small private helpers that any layer may use."""
