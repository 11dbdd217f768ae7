"""One container a file. Modules that start with `_` hold what they share."""
