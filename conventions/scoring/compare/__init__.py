"""Cross-validation: transcribers against a reference, counting significant errors only."""
