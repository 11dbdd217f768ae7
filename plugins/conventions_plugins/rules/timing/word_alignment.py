from collections.abc import Iterator
from itertools import compress, count
from operator import ge, ne

from conventions.api import Flag, Tier, TimingRule, is_silence, is_word, show_time


class WordAlignment(TimingRule):
    """Finds word times that disagree with their transcript.

    The word file must have each utterance's words, cover its time exactly, and give each word some
    length. Markers and silences may have none.

    Bad, in sw1001A-ms98-a-trans.text:
        sw1001A-ms98-a-0001 0.00 2.00 hello there

    Bad, in sw1001A-ms98-a-word.text:
        sw1001A-ms98-a-0001 0.00 1.00 hello
        sw1001A-ms98-a-0001 1.00 2.00 here

    Good, in sw1001A-ms98-a-trans.text:
        sw1001A-ms98-a-0001 0.00 2.00 hello there

    Good, in sw1001A-ms98-a-word.text:
        sw1001A-ms98-a-0001 0.00 0.50 [silence]
        sw1001A-ms98-a-0001 0.50 1.00 hello
        sw1001A-ms98-a-0001 1.00 2.00 there
    """

    name = "word-alignment"
    needs = "word times, such as a word file"
    can_pool = True

    def applies_to(self, tier: Tier) -> bool:
        return super().applies_to(tier) and tier.words is not None

    def check(self, tier: Tier) -> Iterator[Flag]:
        if (words := tier.words) is not None:
            yield from _other_words(tier, words)
            yield from _no_length(words)
            if words and words.covers_all_time:
                yield from _other_bounds(tier, words)
                yield from _breaks(words)


def _other_words(tier: Tier, words: Tier) -> Iterator[Flag]:
    tier.forms.learn(set(words.texts))
    silences = tier.tokens_where(is_silence)
    timed: dict[str, list[str]] = {name: [] for name in set(words.ids)}
    for name, word in zip(words.ids, words.texts, strict=True):
        if word not in silences:
            timed[name].append(word)
    for index, (name, tokens, silent) in enumerate(zip(tier.ids, tier.tokens, tier.silent, strict=True)):
        aligned = timed.get(name)
        if aligned == ([] if silent else tokens):
            continue
        if aligned is None:
            yield Flag(
                f"{words.source.path.name} has no times for this utterance", utterance=tier[index], field="id"
            )
            continue
        sounded = [position for position, token in enumerate(tokens) if token not in silences]
        same = next(
            (n for n, position in enumerate(sounded) if aligned[n : n + 1] != [tokens[position]]),
            len(sounded),
        )
        if same < max(len(sounded), len(aligned)):
            other = f"`{aligned[same]}`" if same < len(aligned) else "no more words"
            where = "here" if same < len(sounded) else "after the last word"
            at = (sounded[same], sounded[same]) if same < len(sounded) else None
            message = f"{words.source.path.name} has {other} {where}"
            yield Flag(message, utterance=tier[index], tokens=at, facts=tuple(aligned[same : same + 1]))
    for name in timed.keys() - tier.ids:
        message = f"{tier.source.path.name} has no utterance `{name}`"
        yield Flag(message, utterance=words[words.rows_by_id[name][0]], field="id")


def _other_bounds(tier: Tier, words: Tier) -> Iterator[Flag]:
    # Only the rows on each side of a change of id can start or end an utterance.
    changes = list(compress(count(1), map(ne, words.ids[1:], words.ids)))
    starts = {words.ids[row]: words.starts[row] for row in reversed([0, *changes])}
    ends = {words.ids[row - 1]: words.ends[row - 1] for row in [*changes, len(words)]}
    for index, (name, start, end) in enumerate(zip(tier.ids, tier.starts, tier.ends, strict=True)):
        if name in starts and (starts[name] != start or ends[name] != end):
            times = show_time(starts[name], start), show_time(ends[name], end)
            message = f"in {words.source.path.name} it runs from {times[0]} to {times[1]}"
            yield Flag(message, utterance=tier[index], field="times", facts=times)


def _breaks(words: Tier) -> Iterator[Flag]:
    if words.starts[1:] == words.ends[:-1]:
        return
    for row in compress(count(1), map(ne, words.starts[1:], words.ends)):
        gap = words.starts[row] - words.ends[row - 1]
        message = f"starts {show_time(abs(gap))} {'after' if gap > 0 else 'before'} the word before it ends"
        yield Flag(message, utterance=words[row], field="start", facts=(show_time(abs(gap)),))


def _no_length(words: Tier) -> Iterator[Flag]:
    for row in compress(count(), map(ge, words.starts, words.ends)):
        word, is_reversed = words.texts[row], words.ends[row] < words.starts[row]
        if is_reversed or is_word(words.forms[word]):
            message = f"`{word}` ends before it starts" if is_reversed else f"`{word}` has no length"
            yield Flag(message, utterance=words[row], field="times", facts=(word,))
