"""Writing transcripts in another format or convention."""
