"""One Lark grammar for each markup."""

from pathlib import Path


def grammar(*names: str) -> str:
    """The text of a grammar, which may be spread over several files."""
    return "\n".join(Path(__file__).with_name(f"{name}.lark").read_text(encoding="utf-8") for name in names)
