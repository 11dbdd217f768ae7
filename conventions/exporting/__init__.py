"""Writing transcripts to a stream, a file or a folder, in any format."""
