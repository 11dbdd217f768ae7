"""What a convention asks of utterance boundaries."""

from typing import NamedTuple


class Limits(NamedTuple):
    """Lengths in microseconds; `boundary_level` in dB over the noise floor. Rules may change them."""

    buffer: int = 500_000
    min_buffer: int = 350_000
    max_buffer: int = 750_000
    least_buffer: int = 100_000
    min_silence: int = 1_000_000
    max_utterance: int = 15_000_000
    boundary_level: float = 25.0
