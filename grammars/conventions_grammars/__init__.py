"""One Lark grammar for each markup."""

from pathlib import Path


def grammar(name: str) -> str:
    return Path(__file__).with_name(f"{name}.lark").read_text(encoding="utf-8")
