from collections.abc import Iterator

from conventions.api import Flag, Tier, TierRule, is_silence, unsafe


class SilenceWithSpeech(TierRule):
    """Finds `[silence]` beside other tokens.

    The tag stands for a whole utterance. The pauses inside and around speech are not marked.

    Bad:
        [silence] well i think so

    Good:
        well i think so
        [silence]
    """

    name = "silence-with-speech"
    can_pool = True

    def check(self, tier: Tier) -> Iterator[Flag]:
        silences = tier.tokens_where(is_silence) & tier.vocabulary
        # Nearly always each one is a whole utterance, which counting shows at once.
        if all(tier.all_text.count(token) == tier.texts.count(token) for token in silences):
            return
        for utterance in tier.utterances_with(is_silence):
            for position, token in enumerate(utterance.tokens):
                if (
                    token in silences
                    and len(utterance.tokens) > 1
                    and (position or not tier.silent[utterance.index])
                ):
                    message = f"`{token}` must be the whole utterance"
                    yield Flag(message, unsafe(""), utterance=utterance, tokens=(position, position))
