"""Everything built in, registered through the same hooks as any other plugin."""
