"""For each grammar, how its parse becomes a form."""
