"""What is made of a finished document: chunks, summaries, the bridge and transforms."""
