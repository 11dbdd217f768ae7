"""A linter, normalizer and scorer for speech transcripts."""
