"""Running rules over transcripts, and applying their fixes."""
