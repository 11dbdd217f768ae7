"""Turning marked-up text into the plain words of a style."""
