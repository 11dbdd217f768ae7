"""Rules that compare a transcript with its audio."""
