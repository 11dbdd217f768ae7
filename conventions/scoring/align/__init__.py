"""The aligner: word ids in, an `Alignment` out. It knows nothing of files."""
