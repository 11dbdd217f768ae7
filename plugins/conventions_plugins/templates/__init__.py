"""Rules that a convention file instantiates, with no Python."""
