"""Reading and writing files: decoding, tables, TOML, and what an output may replace."""
