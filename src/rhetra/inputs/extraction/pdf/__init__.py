"""PDF files, which hold only letters and their places. `reading.read` has the steps from there."""
