"""Self-contained HTML pages: one to review a release, and one to read alignments."""
