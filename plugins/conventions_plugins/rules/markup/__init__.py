"""Rules about markup and characters."""
