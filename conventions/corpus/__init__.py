"""Questions about a corpus as a whole."""
