"""lhotse's supervisions, alone or inside cuts, and the recordings that they refer to."""

import re
from collections.abc import Callable

from conventions.api import Reading, Side, Source
from conventions.model.source import Span
from conventions.model.tier import Media
from conventions_plugins.formats._json import Record, items_in, records_of, value_spans
from conventions_plugins.formats._links import commanded, linked
from conventions_plugins.formats._rows import Owner, owner_named


def supervisions_in(source: Source, cuts: list[tuple[Record, Span]]) -> list[tuple[Record, Span]]:
    """With their starts counted from the recording's, not the cut's."""
    found = []
    for cut, span in cuts:
        if not isinstance(cut.get("supervisions"), list):
            raise source.error('expected a cut of one recording, with its "supervisions"', span[0])
        for record, place in items_in(source.text, value_spans(source.text, span)["supervisions"][0]):
            match cut, record:
                case {"start": int() | float() as offset}, {"start": int() | float() as start}:
                    found.append((record | {"start": offset + start}, place))
                case _:
                    raise source.error('expected "start" with a number of seconds', place[0])
    return found


def locator(
    source: Source, reading: Reading, cuts: list[Record], channels: set[str]
) -> Callable[[Owner], Owner]:
    """Adds an owner's audio, which is listed in the cuts or in a manifest of recordings beside this one."""
    recordings = [cut.get("recording") for cut in cuts]
    beside = source.path.with_name(source.path.name.replace("supervisions", "recordings"))
    if beside != source.path and (listing := reading.load_if_present(beside)):
        recordings += [record for record, _ in records_of(listing)]
    sources = {str(each.get("id")): each.get("sources") for each in recordings if isinstance(each, dict)}

    def locate(owner: Owner) -> Owner:
        recording, label, _ = owner.side
        named = owner_named(owner.speaker).side
        if not re.fullmatch("[0-9]{1,3}(,[0-9]{1,3})*|", label):
            return owner
        numbers = list(map(int, (label or "0").split(",")))
        media = _media(sources.get(recording.name), numbers[0])
        if numbers[1:]:
            return Owner(owner.speaker, Side(recording), media._replace(channel=None))
        label = named.channel if named.channel and named.recording == recording else label
        # lhotse counts channels from 0, and gives that one to all that is mono.
        is_mono = label == "0" and channels == {"0"}
        return Owner(owner.speaker, Side(recording, "" if is_mono else label, numbers[0]), media)

    return locate


def _media(sources: object, channel: int) -> Media:
    for each in sources if isinstance(sources, list) else ():
        match each:
            case {"type": kind, "source": str(link), "channels": list(channels)} if channel in channels:
                media = commanded(f"{link} |") if kind == "command" else linked(link)
                return media._replace(channel=channels.index(channel))
    return Media(None, channel=channel)
