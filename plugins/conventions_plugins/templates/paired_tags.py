import re
from collections.abc import Iterator

from conventions.api import Flag, Form, Kind, Tier, TierRule, option, tag_pattern
from conventions_plugins.rules.markup._spans import Mark, unpaired
from conventions_plugins.templates._base import Template


class PairedTags(Template, TierRule):
    """Finds an opening or closing tag that lacks its partner."""

    name = "paired-tags"
    required = ("open", "close")
    open = option("", "The opening tag, as typed.")
    close = option("", "The closing tag, which may be the same.")
    across_utterances = option(False, "Whether a pair may close in a later utterance of the speaker's.")

    def check(self, tier: Tier) -> Iterator[Flag]:
        alike = [self.open] * (self.open == self.close)
        for flag, mark in unpaired(self._marks(tier), self.across_utterances, alike):
            yield flag._replace(message=self.flag(mark.text, flag.message).message, advice=self.advice)

    def _marks(self, tier: Tier) -> Iterator[Mark]:
        tags = {self.close: Kind.CLOSE, self.open: Kind.OPEN}
        pattern = re.compile("|".join(map(tag_pattern, sorted(tags, key=len, reverse=True))))
        for index, text in enumerate(tier.texts):
            for found in pattern.finditer(text):
                here = Flag("", utterance=tier[index], characters=found.span())
                yield here, Form(found[0], tags[found[0]], name=self.name)
