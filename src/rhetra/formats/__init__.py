"""Reading and writing treebanks, a module a format."""
