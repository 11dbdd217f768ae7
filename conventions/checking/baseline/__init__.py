"""Accepted findings: what an entry holds, the file that stores entries, and which finding each is for."""
