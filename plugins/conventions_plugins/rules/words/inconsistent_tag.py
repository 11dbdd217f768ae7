import re
from collections import Counter
from collections.abc import Mapping

from conventions.api import Document, Form, Kind
from conventions.markup.lexicon import english
from conventions.support.grouping import grouped, ranked
from conventions_plugins.rules.words._variants import VariantRule, rarer_variants, typos

_KINDS = (Kind.EVENT, Kind.SILENCE, Kind.UNINTELLIGIBLE)
_SHORTEST_WITH_A_TYPO = 5
_LEAST_RATIO = 3
_UNUSUAL_SPACE = re.compile(r"[^\S \t]")


class InconsistentTag(VariantRule):
    """Finds a tag that the corpus mostly writes another way.

    A recogniser's recipe, or a search, takes `[laugh]` and `<Laugh>` for two things. The rule compares
    brackets, letter case, spaces and a final `s`, and looks for typos. It needs no list of tags, and compares
    the files of one run.

    Bad:
        [laughs] well [laughs] no <Laugh> never
        <inaudible> so <inaudible> and <inaudible> or <inaudable>

    Good:
        [laughs] well [laughter] no [cough]
        <unsure>well</unsure> [speaker 1] [speaker 2]
    """

    verb = "written"

    def count(self, document: Document) -> Mapping[str, int]:
        tags = document.tokens_where(_has_tag)
        return Counter(filter(tags.__contains__, document.all_tokens)) if tags else {}

    def spelling_in(self, form: Form) -> str:
        return (form.bare or form.text) if _is_tag(form) else ""

    def variants(self, counts: Mapping[str, int]) -> Mapping[str, tuple[str, int, int]]:
        usual_for = dict(rarer_variants(counts, _meaning))
        groups = grouped(ranked(counts), _meaning)
        totals = {meaning: sum(map(counts.__getitem__, tags)) for meaning, tags in groups.items()}
        named = {name: n for name, n in totals.items() if len(name) >= _SHORTEST_WITH_A_TYPO - 1}
        for rare, common in reversed([*typos(named, _LEAST_RATIO)]):
            if _is_typo(groups[rare][0], groups[common][0]):
                usual_for.update(dict.fromkeys(groups[rare], groups[common][0]))
        kinds = {tag.text: tag.kind for tag in self.convention.definition.tags}
        listed = self.convention.word_list("unknown-event", "tags")
        # Two declared tags of one kind that differ only in their case or brackets are still one.
        return {
            tag: (usual, counts[tag], counts[usual])
            for tag, usual in usual_for.items()
            if tag not in listed
            if tag not in kinds or (kinds[tag] is kinds.get(usual) and _meaning(tag) == _meaning(usual))
        }


def _has_tag(form: Form) -> bool:
    return any(map(_is_tag, form.inner or [form]))


def _is_tag(form: Form) -> bool:
    """A pause with its length is not, nor a redacted name. Faulty markup has a finding already."""
    if not form.name or form.kind not in _KINDS:
        return False
    return not (form.length or form.redacted or form.problem or _UNUSUAL_SPACE.search(form.text))


def _words(tag: str) -> list[str]:
    return re.findall(r"[^\W_]+", tag.lower())


def _meaning(tag: str) -> str:
    """What two ways to write one tag share. The marks that open and close a span stay apart."""
    inside = tag.strip("[]<>(){}*+ ").lower()
    # A slash after the name is XML's way to write a tag that stands alone.
    name = inside.removesuffix("/") if tag.endswith("/>") else inside
    name = re.sub(r"(?<=[a-z]{3})s(?![^\W_])", "", name)
    return re.sub(r"(?<=[^\W_])[ _-]+(?=[^\W\d_])|(?<=[^\W\d_])[ _-]+(?=\d)", "", name).strip() or tag


def _is_typo(rare: str, common: str) -> bool:
    """`[speaker a]` is no typo for `[speaker b]`, nor `[chatter]` for `[clatter]`."""
    typed, meant = _words(rare), _words(common)
    differing = [(a, b) for a, b in zip(typed, meant, strict=False) if a != b]
    if len(typed) != len(meant) or len(differing) != 1:
        return False
    wrong, right = differing[0]
    is_long = len(right) >= _SHORTEST_WITH_A_TYPO and (wrong + right).isalpha()
    if len(set(right)) < 3:
        # `xxxxx` and `hhhhh` are as long as what was heard.
        return False
    # Codes such as `[speakerA]` differ in their last letter.
    return is_long and not (len(wrong) == len(right) and wrong[:-1] == right[:-1]) and wrong not in english()
