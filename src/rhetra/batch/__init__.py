"""Work on many documents: parsing, chunking, converting and scoring; workers, and resuming."""
