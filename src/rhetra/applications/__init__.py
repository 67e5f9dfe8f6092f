"""What people do with a parse: chunks for retrieval, and summaries."""
