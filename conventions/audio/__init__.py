"""Audio: decoding, energy profiles, and pairing with transcripts. Times are microseconds."""
