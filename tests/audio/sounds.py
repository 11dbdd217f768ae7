import numpy as np
import soundfile

from conventions.audio.channel import read_channels
from conventions.audio.synthetic import RATE
from conventions.audio.track import Track


def write(path, *channels, rate=RATE, **options):
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.suffix == ".sph":
        options["format"] = "NIST"
    soundfile.write(path, np.stack(channels, axis=1), rate, **options)
    return path


def tracks(path):
    return [Track(channel) for channel in read_channels(path)]


def speech_in(track):
    return track.speech.between(0, track.end)


def transcript(folder, *rows, side="sw1001A", kind="trans"):
    """An ISIP file of (end, text) rows. A word file's rows start with their utterance's number."""
    path, start, lines = folder / f"{side}-ms98-a-{kind}.text", 0, []
    for index, (*number, end, text) in enumerate(rows, 1):
        lines.append(f"{side}-ms98-a-{number[0] if number else index:04} {start:.6f} {end:.6f} {text}\n")
        start = end
    path.write_text("".join(lines))
    return path
