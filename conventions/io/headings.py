"""What people call the columns of tables and manifests."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from functools import lru_cache

Roles = Mapping[str, Sequence[str]]
"""For each role that a column can have, the headings that name it, the likeliest first."""

TEXT_HEADINGS = ("text", "transcript", "transcription", "sentence")
"""These head nothing but text, in any kind of table."""
TOTALS = {"total", "totals", "grandtotal", "subtotal", "sum", "average", "mean"}
"""The keys of what a spreadsheet's row of sums is labelled."""
REFERENCE_HEADINGS = ("reference", "ref", "ground_truth")
HYPOTHESIS_HEADINGS = ("pred_text", "hypothesis", "hyp", "prediction")

HEADINGS = {
    "text": (
        *TEXT_HEADINGS,
        *("utterance", "words", "wrd", "annotation", "normalized_text", "raw_text"),
        *REFERENCE_HEADINGS,
    ),
    "id": ("id", "utterance_id", "utt_id", "uttid", "utt", "segment_id", "key", "utterance"),
    "speaker": ("speaker", "speaker_id", "spk", "spk_id", "client_id", "participant", "talker", "tier"),
    "recording": ("recording_id", "recording", "file_id", "call_id", "conversation_id"),
    "session": (
        *("session_id", "session", "meeting_id", "meeting", "interview_id", "interview", "episode_id"),
        *("episode", "dialogue_id", "dialog_id", "talk_id", "video_id", "conversation", "call"),
    ),
    "audio": (
        *("audio_filepath", "audio_filename", "audio", "audio_path", "audio_file", "wav", "wav_filename"),
        *("path", "file", "file_name", "filename"),
    ),
    "channel": ("channel",),
    "start": ("start", "start_time", "begin", "begin_time", "onset", "tmin", "xmin"),
    "end": ("end", "end_time", "stop", "tmax", "xmax"),
    "duration": ("duration", "dur"),
    "offset": ("offset",),
}
"""For each role in a transcript, the likeliest first."""


def heading_key(heading: str) -> str:
    """What is the same in `Time spent (h)`, `time_spent` and `TimeSpent`."""
    plain = unicodedata.normalize("NFKC", heading[:200])
    return re.sub(r"(?<=\w)\s?[(\[][^()\[\]]*[)\]]$|(?!^_)[\W_]", "", plain).casefold()


@lru_cache(maxsize=256)
def _keys(headings: tuple[str, ...]) -> list[str]:
    return list(map(heading_key, headings))


def match_roles(headings: Sequence[str], roles: Roles, chosen: Mapping[str, str]) -> dict[str, int]:
    """The index of the heading in each role that has one. `chosen` has the user's own heading for a role."""
    unclaimed = {heading_key(heading): index for index, heading in reversed(list(enumerate(headings)))}
    found = {}
    for role in sorted(roles, key=lambda role: role not in chosen):
        keys = _keys((chosen[role],) if role in chosen else tuple(roles[role]))
        if key := next(filter(unclaimed.__contains__, keys), None):
            found[role] = unclaimed.pop(key)
    return found
