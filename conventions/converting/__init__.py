"""Changing transcripts' format or convention."""
