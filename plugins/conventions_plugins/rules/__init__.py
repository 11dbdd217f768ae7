"""One rule a file, named as the rule is."""
