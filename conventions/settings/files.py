"""Finding a convention or style file by name, and the files that it extends."""

from pathlib import Path

from conventions.extension.registry import Catalog
from conventions.io.toml_table import TomlTable


def locate(name: str, catalog: Catalog[Path], named_in: Path | None = None) -> Path:
    """The file for a NAME|FILE value. A path is relative to the file that names it."""
    if name in catalog:
        return catalog.get(name)
    path = (named_in.parent if named_in else Path()) / name
    return path if path.suffix.lower() == ".toml" or path.is_file() else catalog.get(name, named_in)


def extension_chain(path: Path, catalog: Catalog[Path]) -> list[TomlTable]:
    """A file's table, after the tables of the files that it `extends`."""
    chain = [TomlTable.read(path)]
    while parent := chain[0].get("extends", ""):
        parent_path = locate(parent, catalog, chain[0].path)
        if any(parent_path.resolve() == table.path.resolve() for table in chain):
            raise chain[0].error("extends", f"makes a circle back to {parent_path}")
        chain.insert(0, TomlTable.read(parent_path))
    return chain
