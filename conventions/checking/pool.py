"""A manifest of clips has a tier for each utterance, which would cost the rules far more than its words."""

from conventions.model.document import Document
from conventions.model.findings import Flag
from conventions.model.tier import Tier

_FEWEST_WORTH_POOLING = 50


class Pool:
    """A document with its one-utterance tiers as one, for the rules that allow it."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self._clips = clips = [tier for tier in document.tiers if _is_clip(tier)]
        self._tier: Tier | None = None
        if len(clips) < _FEWEST_WORTH_POOLING or len({(t.timed, t.has_ids) for t in clips}) > 1:
            return
        self._tier = Tier(
            document.source,
            [tier.texts[0] for tier in clips],
            [tier.ids[0] for tier in clips],
            lambda index: clips[index].place(0),
            starts=[start for tier in clips for start in tier.starts],
            ends=[end for tier in clips for end in tier.ends],
            has_ids=clips[0].has_ids,
        )
        self._tier.forms = clips[0].forms
        # The other rules still visit each clip, and find its columns ready.
        columns = zip(clips, self._tier.tokens, self._tier.silent, strict=True)
        for clip, tokens, silent in columns:
            clip.tokens, clip.sizes, clip.vocabulary, clip.silent = (
                [tokens],
                [len(tokens)],
                {*tokens},
                [silent],
            )
        self.document = Document(
            document.source, [self._tier, *(t for t in document.tiers if not _is_clip(t))]
        )

    def restored(self, flag: Flag) -> Flag:
        """The flag on the utterance's own tier."""
        if flag.utterance and flag.utterance.tier is self._tier:
            return flag._replace(utterance=self._clips[flag.utterance.index][0])
        return flag


def _is_clip(tier: Tier) -> bool:
    is_special = tier.read_words or tier.one_word_each or tier.blank_is_silence or tier.covers_all_time
    return len(tier.texts) == 1 and not is_special
