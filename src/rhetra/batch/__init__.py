"""Many documents at once: workers, output files and resuming."""
