"""The one way from a path, a folder or a stream to texts and documents, with their ids."""
