"""Auditing and selecting test sets, and splitting the variance of scores on them."""
