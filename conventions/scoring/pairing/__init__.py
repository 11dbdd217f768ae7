"""Which words of a hypothesis are scored against which utterances of the reference."""
