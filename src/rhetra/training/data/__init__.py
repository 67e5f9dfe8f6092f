"""Training data: gathering it, checking it, and what each document can teach."""
