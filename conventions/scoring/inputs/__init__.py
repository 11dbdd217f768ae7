"""From the files of a reference or a hypothesis to rows of word ids."""
