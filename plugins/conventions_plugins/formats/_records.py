"""For manifests and tables, whose rows name their own speaker, recording and audio."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

from conventions.api import (
    HEADINGS,
    HYPOTHESIS_HEADINGS,
    SECOND,
    TEXT_HEADINGS,
    ConfigError,
    Document,
    Media,
    ReadError,
    Reading,
    Recording,
    Side,
)
from conventions_plugins.formats._rows import Owner, Rows, owner_named, speakers_in
from conventions_plugins.formats._time_units import UNITS, in_seconds, scaled, unit_of

REMOTE = Media(None, problem="its link is not to a local file, and is never fetched")
NAME_ROLES: Sequence[str] = ("speaker", "recording", "session", "channel", "audio")
TIME_ROLES = ("start", "end", "duration", "offset")


def roles_for(reading: Reading) -> dict[str, list[str]]:
    """The names that a column may have in each role, the likeliest first."""
    for role in reading.columns:
        # Other tables, such as a work log, have roles of their own; but these are slips.
        if role not in HEADINGS and _is_near_a_role(role):
            raise ConfigError(f"unknown role in --column {role}=…; choose from: {', '.join(HEADINGS)}")
    roles = {role: list(names) for role, names in HEADINGS.items()}
    # A recogniser's manifest keeps the reference beside what it heard.
    at = 0 if reading.is_hypothesis else len(roles["text"])
    roles["text"][at:at] = HYPOTHESIS_HEADINGS
    return roles | {
        role: [f"{name}_{unit}".rstrip("_") for name in roles[role] for unit in UNITS] for role in TIME_ROLES
    }


def _is_near_a_role(name: str) -> bool:
    from difflib import get_close_matches

    return name in TEXT_HEADINGS or bool(get_close_matches(name.lower(), HEADINGS, cutoff=0.8))


def time_roles(present: Mapping[str, object]) -> list[str]:
    """The roles that together give each row's start and end. None if they do not."""
    start = "start" if "start" in present else "offset" if "offset" in present else None
    # An offset is where a manifest's row starts, but where a phonetician's onset ends.
    end = next((role for role in ("end", "duration", "offset") if role in present and role != start), None)
    if start and end:
        return [start, end]
    return ["duration"] if "duration" in present and "audio" in present else []


def timed(
    rows: Rows, times: Mapping[str, list[int]], headings: Mapping[str, str], is_whispers: bool = False
) -> Rows:
    """`times` has a column for each of `time_roles`, read as seconds, and `headings` its heading."""
    if not times:
        return rows
    units = {role: unit_of(headings[role], rows.source.path) for role in times}
    if None in units.values() and set(units.values()) - {None, SECOND}:
        named = " and ".join(f"`{headings[role]}`" for role in times)
        raise ReadError(rows.source.path, f"only one of {named} names its unit; name it in both")
    *first, ends = (scaled(column, units[role]) for role, column in times.items())
    starts = first[0] if first else [0] * len(ends)
    if "duration" in times:
        ends = [start + duration for start, duration in zip(starts, ends, strict=True)]
    rows = rows._replace(starts=starts, ends=ends)
    return rows if any(units.values()) else in_seconds(rows, [headings[role] for role in times], is_whispers)


def document_of(rows: Rows, names: Mapping[str, Sequence[str]]) -> Document:
    """`names` has those of the speaker, recording, channel and audio columns that the file has."""
    blank, path = [""] * len(rows.texts), rows.source.path
    audio, channels = names.get("audio", blank), names.get("channel", blank)
    # A session names the recording, unless each row is a clip cut from it.
    sessions = None if all(audio) and not any(rows.starts) else names.get("session")
    recordings = names.get("recording") or sessions or _recordings_of(audio)
    if rows.ids is None and all(audio) and len(set(recordings)) == len(recordings) and not any(rows.starts):
        # A clip's name is its utterance's.
        rows = rows._replace(ids=recordings)
    if rows.ids is not None and names.keys() <= {"session"} and not rows.starts:
        return rows.document(speakers_in(rows.ids), owner_named)
    files_own, folder = Recording.of_file(rows.source), path.parent

    def owner_of(key: tuple[str, str, str, str]) -> Owner:
        speaker, recording, channel, link = key
        side = owner_named(speaker).side
        if channel or not side.channel or recording not in ("", side.recording.name):
            side = Side.on(Recording(recording) if recording else files_own, channel)
        return Owner(speaker, side, linked(folder, link) if link else None)

    return rows.document(zip(names.get("speaker", blank), recordings, channels, audio, strict=True), owner_of)


def linked(folder: Path, link: str) -> Media:
    if "://" in link or "\0" in link:
        return REMOTE
    return Media(folder / link)


def commanded(command: str) -> Media:
    problem = "its audio is named by a command, which is never run; give the audio files' folder with --audio"
    return Media(None, problem=problem, command=command)


def _recordings_of(links: Sequence[str]) -> list[str]:
    """Each file's stem, with its folders if another file has the same stem."""
    paths = {link: re.sub(r"\.\w{2,4}$", "", link.replace("\\", "/")) for link in set(links)}
    stems = {link: path.rpartition("/")[2] for link, path in paths.items()}
    uses = Counter(stems.values())
    names = {link: stem if uses[stem] == 1 else paths[link].lstrip("./") for link, stem in stems.items()}
    return list(map(names.__getitem__, links))
