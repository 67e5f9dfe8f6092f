"""Many documents: reading them as a stream, parsing them in workers, and resuming."""
