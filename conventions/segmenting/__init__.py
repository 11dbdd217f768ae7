"""Proposing utterance boundaries from audio."""
