"""The `conventions` command: a thin shell over the functions that Python users call."""
