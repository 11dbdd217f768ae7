"""The same four words in the JSON of each recognition service."""

# Each word's spelling, its mark, its start in milliseconds, and its speaker.
WORDS = [("So", "", 500, 1), ("alright", ".", 1000, 1), ("Café", "", 1500, 2), ("then", "?", 2000, 2)]
WHOLE = "So alright. Café then?"


def listed(word, mark=None):
    """The items of a service's list. With no `mark`, punctuation is part of its word."""
    items = []
    for text, after, start, speaker in WORDS:
        items.append(word(text if mark else text + after, start / 1000, start / 1000 + 0.5, speaker))
        items += [mark(after)] if mark and after else []
    return items


def amazon():
    items = listed(
        lambda text, start, end, who: {
            "start_time": str(start),
            "end_time": str(end),
            "speaker_label": str(who),
            "alternatives": [{"content": text}, {"content": "other"}],
            "type": "pronunciation",
        },
        lambda mark: {"alternatives": [{"content": mark}], "type": "punctuation"},
    )
    return {"jobName": "a", "results": {"transcripts": [{"transcript": WHOLE}], "items": items}}


def assembly():
    words = listed(
        lambda text, start, end, who: {"text": text, "start": start * 1000, "end": end * 1000, "speaker": who}
    )
    top = {"id": "x", "acoustic_model": "a", "status": "completed", "audio_url": "a.wav"}
    return top | {"text": WHOLE, "words": words, "utterances": [{"text": WHOLE, "start": 500, "end": 2500}]}


def deepgram():
    words = listed(
        lambda text, start, end, who: {
            "word": text.lower().strip(".?"),
            "punctuated_word": text,
            "start": start,
            "end": end,
            "speaker": who,
        }
    )
    return {"results": {"channels": [{"alternatives": [{"transcript": WHOLE, "words": words}]}]}}


def google():
    words = listed(
        lambda text, start, end, who: {
            "word": text,
            "startTime": f"{start}s",
            "speakerTag": who,
            "endTime": {"seconds": str(int(end)), "nanos": int(end % 1 * 1e9)},
        }
    )
    halves = [
        {"transcript": "So alright.", "words": words[:2]},
        {"transcript": " Café then?", "words": words[2:]},
    ]
    return {"results": [{"alternatives": [each]} for each in (*halves, {"words": words})]}


def rev():
    items = listed(
        lambda text, start, end, _: {"type": "text", "value": text, "ts": start, "end_ts": end},
        lambda mark: {"type": "punct", "value": mark},
    )
    space = {"type": "punct", "value": " "}
    turns = {1: [items[0], space, *items[1:3]], 2: [space, *items[3:]]}
    return {"monologues": [{"speaker": who, "elements": each} for who, each in turns.items()]}


def speechmatics():
    items = listed(
        lambda text, start, end, who: {
            "type": "word",
            "start_time": start,
            "end_time": end,
            "alternatives": [{"content": text, "speaker": str(who)}],
        },
        lambda mark: {
            "type": "punctuation",
            "start_time": 9,
            "end_time": 9,
            "alternatives": [{"content": mark}],
        },
    )
    return {"metadata": {"language_pack_info": {}}, "results": items}


def unnamed():
    words = listed(
        lambda text, start, end, who: {"text": text, "start": start, "end": end, "speaker_id": who}
    )
    return {"text": WHOLE, "words": words}


SERVICES = [amazon, assembly, deepgram, google, rev, speechmatics, unnamed]
