"""Configuration and convention files, and the workspace that finds and opens transcripts by them."""
