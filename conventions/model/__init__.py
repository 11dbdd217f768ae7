"""What a transcript is once it has been read: text, places, forms, utterances and findings."""
