"""Rules about times, ids and segmentation that need no audio."""
