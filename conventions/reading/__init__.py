"""From paths to documents: finding files, decoding them and choosing their format."""
