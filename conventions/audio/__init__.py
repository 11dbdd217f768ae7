"""Audio: decoding, energy profiles, pairing with transcripts, and segmentation. Times are microseconds."""
