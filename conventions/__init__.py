"""A linter, normalizer and scorer for speech transcripts. docs/python.md describes its functions."""

import lazy_loader

# The stub beside this file lists the names. Each is imported on first use, so that start-up stays quick.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
