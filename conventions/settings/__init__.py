"""Configuration and convention files, and what they mean for each transcript."""
