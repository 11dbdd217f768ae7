"""What a recording's channels are called in a transcript."""

import re
from pathlib import Path
from typing import NamedTuple

from conventions.audio.pairing import channel_index, split_side
from conventions.support.errors import ConfigError


class Side(NamedTuple):
    name: str
    """What its utterances' ids start with."""
    label: str
    channel: int


def recording_name(audio: Path) -> str:
    return "_".join(audio.stem.split())


def sides_of(audio: Path, channels: int) -> list[Side]:
    name = recording_name(audio)
    if channels == 1:
        return [Side(name, split_side(name)[1].upper() or "A", 0)]
    labels = ["A", "B"] if channels == 2 else [f"ch{number + 1}" for number in range(channels)]
    joint = "" if channels == 2 and re.fullmatch(r"[^-]*\d", name) else "-"
    return [Side(f"{name}{joint}{label}", label, index) for index, label in enumerate(labels)]


def chosen_sides(sides: list[Side], label: str | None, audio: Path) -> list[Side]:
    if label is None:
        return sides
    chosen = [side for side in sides if side.channel == channel_index(label) or side.label == label.upper()]
    if not chosen:
        labels = ", ".join(side.label for side in sides)
        raise ConfigError(f"{audio}: channel `{label}` is not among those to segment: {labels}")
    return chosen
