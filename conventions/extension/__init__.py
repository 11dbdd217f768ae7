"""The registry of plugins, and the base classes that they extend."""
