"""Translations from one markup to another."""
