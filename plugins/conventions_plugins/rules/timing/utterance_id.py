from collections.abc import Iterator
from functools import cache

from conventions.api import Document, DocumentRule, Flag, Tier, option


class UtteranceId(DocumentRule):
    """Finds an id that is used twice, is out of sequence, or belongs to another file.

    Audio, word times and hypotheses are all matched to an utterance by its id.

    Bad, in sw1001A-ms98-a-trans.text:
        sw1001A-ms98-a-0001 0.00 2.00 hello
        sw1001A-ms98-a-0001 2.00 4.00 how are you

    Good, in sw1001A-ms98-a-trans.text:
        sw1001A-ms98-a-0001 0.00 2.00 hello
        sw1001A-ms98-a-0002 2.00 4.00 how are you
    """

    name = "utterance-id"
    needs = "utterances with ids"
    sequence = option(True, "Whether ids must count up by one, in formats that number them.")

    def can_judge(self, document: Document) -> bool:
        return any(map(_has_ids, document.tiers))

    def check_document(self, document: Document) -> Iterator[Flag]:
        seen: set[str] = set()
        for tier in document.tiers:
            if not _has_ids(tier):
                continue
            if tier.id_prefix and "\n".join(tier.ids) == _numbered(len(tier)).replace("*", tier.id_prefix):
                continue
            misnumbered = dict(self._misnumbered(tier)) if tier.id_prefix else {}
            for index, name in enumerate(tier.ids):
                problem = f"the id `{name}` is used twice" if name.lower() in seen else misnumbered.get(index)
                if problem:
                    yield Flag(problem, utterance=tier[index], field="id")
                seen.add(name.lower())

    def _misnumbered(self, tier: Tier) -> Iterator[tuple[int, str]]:
        last_prefix, last_number = tier.id_prefix, 0
        for index, name in enumerate(tier.ids):
            prefix = name.rstrip("0123456789")
            number = int(name[len(prefix) :][:18] or 0)
            if prefix.lower() not in (tier.id_prefix.lower(), last_prefix.lower()):
                yield index, f"`{name}` is another file's id; this file's start with `{tier.id_prefix}`"
            # One slip is one finding: the count may go on from the slip or from before it.
            elif self.sequence and number not in (last_number + 1, index + 1):
                yield index, f"`{name}` is out of sequence; number {last_number + 1} comes next"
            last_prefix, last_number = prefix, number


def _has_ids(tier: Tier) -> bool:
    return tier.has_ids and not tier.one_word_each


@cache
def _numbered(count: int) -> str:
    return "\n".join(f"*{number:04}" for number in range(1, count + 1))
