"""A file a command. Each turns its arguments into a library call, and prints the result."""
