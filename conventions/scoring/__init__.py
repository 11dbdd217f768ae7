"""Scoring: align transcripts as NIST's sclite does, and count their differences."""
